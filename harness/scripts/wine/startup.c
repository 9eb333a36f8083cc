// The little of Microsoft's C runtime that a Rust program links against.
extern int main(int, char **);
extern void exit(int);

void mainCRTStartup(void) { exit(main(0, 0)); }

int _fltused;

// Thread-local storage: its extent, and the list of callbacks that run as threads start and end.
unsigned long _tls_index;
__attribute__((section(".tls"))) char _tls_start;
__attribute__((section(".tls$ZZZ"))) char _tls_end;
__attribute__((section(".CRT$XLA"))) void *const before_callbacks = 0;
__attribute__((section(".CRT$XLZ"))) void *const after_callbacks = 0;
const struct {
    const void *start, *end, *index, *callbacks;
    unsigned zero_fill, flags;
} _tls_used = {&_tls_start, &_tls_end, &_tls_index, &before_callbacks + 1, 0, 0};

// A panic is thrown as a C++ exception, whose type refers to this table.
const void *type_info_table[1] __asm__("\"??_7type_info@@6B@\"");

// The probe for large stack frames, under MinGW's name for it.
__asm__(".text\n.globl __chkstk\n__chkstk: jmp ___chkstk_ms");
