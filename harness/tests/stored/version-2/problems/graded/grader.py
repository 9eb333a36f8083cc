import task
print(task.twice(2))
