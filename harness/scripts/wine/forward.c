// Runs the command TARGET with this program's arguments. The only GCC for Windows that can be had
// here is old, so each standard that it lacks becomes the newest that it knows.
#include <wchar.h>
#include <windows.h>

static wchar_t line[32768] = L"" TARGET;

static void replace(const wchar_t *old, const wchar_t *new) {
    wchar_t *found = wcsstr(line, old);
    if (found) wmemcpy(found, new, wcslen(new));
}

int main(void) {
    const wchar_t *own = GetCommandLineW();
    const wchar_t *end = *own == L'"' ? wcschr(own + 1, L'"') + 1 : wcschr(own, L' ');
    wcscat(line, end ? end : L"");
    replace(L"-std=gnu++20", L"-std=gnu++17");
    replace(L"-std=gnu++2b", L"-std=gnu++17");
    replace(L"-std=gnu17", L"-std=gnu11");

    STARTUPINFOW startup;
    PROCESS_INFORMATION process;
    DWORD code = 1;
    GetStartupInfoW(&startup);
    if (CreateProcessW(NULL, line, NULL, NULL, TRUE, 0, NULL, NULL, &startup, &process)) {
        WaitForSingleObject(process.hProcess, INFINITE);
        GetExitCodeProcess(process.hProcess, &code);
    }
    return code;
}
