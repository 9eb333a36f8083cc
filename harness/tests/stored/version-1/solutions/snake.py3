read error
printf 'Traceback (most recent call last):\n  File "a", line 1\n%s\n' "$error" >&2
exit 1
