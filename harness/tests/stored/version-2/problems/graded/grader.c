#include <stdio.h>
#include "task.h"
int main(void) { printf("%d\n", twice(2)); }
