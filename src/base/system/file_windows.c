// The file system of Windows. Every opening shares all rights, so only the numbered locks keep others out.
#include "base/file.h"

#if defined(_WIN32)
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <aclapi.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>

#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

enum { MOST_BYTES_IN_ONE_CALL = 1 << 30 };

// With room for a prefix or a suffix.
enum { WIDE_PATH_UNITS = VCNI_PATH_BYTES + 64 };
typedef wchar_t wide_path[WIDE_PATH_UNITS];

static int last_error(void) {
    DWORD code = GetLastError();
    if (code == ERROR_FILE_NOT_FOUND || code == ERROR_PATH_NOT_FOUND)
        return VCNI_FILE_MISSING;
    if (code == ERROR_LOCK_VIOLATION || code == ERROR_SHARING_VIOLATION)
        return VCNI_FILE_BUSY;
    return code == ERROR_INSUFFICIENT_BUFFER ? ERROR_FILENAME_EXCED_RANGE : (int)code;
}

static int code_of(BOOL succeeded) {
    return succeeded ? 0 : last_error();
}

static int widen(const char *path, wide_path wide) {
    return code_of(MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, WIDE_PATH_UNITS - 32));
}

// Unless `rights` has one to read or write, this conflicts with no other opening.
static HANDLE open_existing(const wchar_t *path, DWORD rights) {
    return CreateFileW(path, rights, SHARE_ALL, NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

// Starts an absolute path with \\?\, which lifts the limit of 260 characters.
static int make_absolute(const wchar_t *path, wide_path absolute) {
    DWORD length = GetFullPathNameW(path, VCNI_PATH_BYTES, absolute, NULL);
    if (!length || length >= VCNI_PATH_BYTES)
        return length ? ERROR_FILENAME_EXCED_RANGE : last_error();
    if (wcsncmp(absolute, L"\\\\?\\", 4) == 0 || wcsncmp(absolute, L"\\\\.\\", 4) == 0)
        return 0;
    size_t is_on_network = absolute[0] == L'\\';
    const wchar_t *prefix = is_on_network ? L"\\\\?\\UNC" : L"\\\\?\\";
    wmemmove(absolute + wcslen(prefix), absolute + is_on_network, length + 1 - is_on_network);
    wmemcpy(absolute, prefix, wcslen(prefix));
    return 0;
}

static int follow_link(wide_path path) {
    DWORD attributes = GetFileAttributesW(path);
    if (attributes == INVALID_FILE_ATTRIBUTES)
        return GetLastError() == ERROR_FILE_NOT_FOUND && path[wcslen(path) - 1] != L'\\' ? 0 : last_error();
    if (!(attributes & FILE_ATTRIBUTE_REPARSE_POINT))
        return 0;
    HANDLE handle = open_existing(path, 0);
    if (handle == INVALID_HANDLE_VALUE)
        return last_error();
    DWORD length = GetFinalPathNameByHandleW(handle, path, VCNI_PATH_BYTES, 0);
    int code = length >= VCNI_PATH_BYTES ? ERROR_FILENAME_EXCED_RANGE : code_of(length > 0);
    CloseHandle(handle);
    return code;
}

static int resolve_path(const char *path, char resolved[VCNI_PATH_BYTES]) {
    wide_path given;
    wide_path absolute;
    int code = *path ? widen(path, given) : VCNI_FILE_MISSING;
    if (!code)
        code = make_absolute(given, absolute);
    if (!code)
        code = follow_link(absolute);
    return code ? code
                : code_of(WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, absolute, -1, resolved,
                                              VCNI_PATH_BYTES, NULL, NULL));
}

static int describe_file(vcni_file file, vcni_file_info *info) {
    BY_HANDLE_FILE_INFORMATION found;
    if (GetFileType((HANDLE)file) != FILE_TYPE_DISK)
        return VCNI_FILE_IRREGULAR;
    if (!GetFileInformationByHandle((HANDLE)file, &found))
        return last_error();
    *info = (vcni_file_info){found.dwVolumeSerialNumber,
                             (uint64_t)found.nFileIndexHigh << 32 | found.nFileIndexLow,
                             (uint64_t)found.nFileSizeHigh << 32 | found.nFileSizeLow};
    return found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? VCNI_FILE_IRREGULAR : 0;
}

static int describe_path(const char *path, vcni_file_info *info) {
    wide_path wide;
    int code = widen(path, wide);
    if (code)
        return code;
    HANDLE handle = open_existing(wide, 0);
    if (handle == INVALID_HANDLE_VALUE)
        return last_error();
    code = describe_file((vcni_file)handle, info);
    CloseHandle(handle);
    return code;
}

// From Windows 10 1607, on NTFS. Older headers lack FileRenameInfoEx and its flags, so here are their values.
static int rename_as_posix_does(const wchar_t *from, const wchar_t *to) {
    enum { RENAME_INFO_EX = 22, REPLACE_IF_EXISTS = 1, POSIX_SEMANTICS = 2 };
    struct {
        DWORD flags;
        HANDLE root;
        DWORD name_bytes;
        wide_path name;
    } request = {REPLACE_IF_EXISTS | POSIX_SEMANTICS, NULL, (DWORD)(wcslen(to) * sizeof *to), {0}};
    wmemcpy(request.name, to, wcslen(to));
    HANDLE handle = open_existing(from, DELETE);
    if (handle == INVALID_HANDLE_VALUE)
        return last_error();
    int code = code_of(SetFileInformationByHandle(handle, (FILE_INFO_BY_HANDLE_CLASS)RENAME_INFO_EX, &request,
                                                  sizeof request));
    CloseHandle(handle);
    return code;
}

static int rename_path(const char *from, const char *to) {
    wide_path wide_from;
    wide_path wide_to;
    int code = widen(from, wide_from);
    if (!code)
        code = widen(to, wide_to);
    if (code || MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH))
        return code;
    if (GetLastError() != ERROR_ACCESS_DENIED)
        return last_error();
    // That is also the answer if `to` is open. It is the cause if `to` may be deleted.
    HANDLE target = open_existing(wide_to, DELETE);
    if (target == INVALID_HANDLE_VALUE)
        return ERROR_ACCESS_DENIED;
    CloseHandle(target);
    return rename_as_posix_does(wide_from, wide_to) ? VCNI_FILE_BUSY : 0;
}

// A deleted file may keep its name until its last opening is closed, so it first gets one that nobody wants.
static int remove_path(const char *path) {
    vcni_file_info info = {0};
    char aside[WIDE_PATH_UNITS];
    wide_path wide;
    int code = describe_path(path, &info);
    if (code)
        return code;
    (void)snprintf(aside, sizeof aside, "%s-%llx", path, (unsigned long long)info.number);
    code = widen(rename_path(path, aside) ? path : aside, wide);
    return code ? code : code_of(DeleteFileW(wide));
}

static int sync_file(vcni_file file) {
    return code_of(FlushFileBuffers((HANDLE)file));
}

static int open_file(const char *path, vcni_access access, vcni_file *file) {
    wide_path wide;
    int code = widen(path, wide);
    if (code)
        return code;
    bool creates = access == VCNI_ACCESS_CREATE;
    HANDLE handle = CreateFileW(wide, GENERIC_READ | (access == VCNI_ACCESS_READ ? 0 : GENERIC_WRITE),
                                SHARE_ALL, NULL, creates ? OPEN_ALWAYS : OPEN_EXISTING,
                                creates ? FILE_FLAG_OPEN_REPARSE_POINT : FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (handle == INVALID_HANDLE_VALUE)
        return last_error();
    vcni_file_info info;
    BY_HANDLE_FILE_INFORMATION found;
    code = describe_file((vcni_file)handle, &info);
    if (!code && creates && GetFileInformationByHandle(handle, &found) &&
        found.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT)
        code = VCNI_FILE_IRREGULAR;
    if (code)
        CloseHandle(handle);
    else
        *file = (vcni_file)handle;
    return code;
}

// Windows has no call to sync a folder. Flushing a file writes its metadata too.
static int sync_folder_of(const char *resolved) {
    vcni_file file = VCNI_NO_FILE;
    int code = open_file(resolved, VCNI_ACCESS_WRITE, &file);
    if (code)
        return code;
    code = sync_file(file);
    CloseHandle((HANDLE)file);
    return code;
}

static int set_permissions(vcni_file file, PSECURITY_DESCRIPTOR descriptor, PACL list) {
    SECURITY_DESCRIPTOR_CONTROL control;
    DWORD revision;
    if (!GetSecurityDescriptorControl(descriptor, &control, &revision))
        return last_error();
    HANDLE handle = ReOpenFile((HANDLE)file, READ_CONTROL | WRITE_DAC, SHARE_ALL, 0);
    if (handle == INVALID_HANDLE_VALUE)
        return last_error();
    SECURITY_INFORMATION inheritance = control & SE_DACL_PROTECTED ? PROTECTED_DACL_SECURITY_INFORMATION
                                                                   : UNPROTECTED_DACL_SECURITY_INFORMATION;
    DWORD code = SetSecurityInfo(handle, SE_FILE_OBJECT, DACL_SECURITY_INFORMATION | inheritance, NULL, NULL,
                                 list, NULL);
    CloseHandle(handle);
    return (int)code;
}

static int set_owner(vcni_file file, PSID owner) {
    PSECURITY_DESCRIPTOR descriptor;
    PSID present;
    int code = (int)GetSecurityInfo((HANDLE)file, SE_FILE_OBJECT, OWNER_SECURITY_INFORMATION, &present, NULL,
                                    NULL, NULL, &descriptor);
    if (code)
        return code;
    bool is_same = !owner || (present && EqualSid(owner, present));
    LocalFree(descriptor);
    if (is_same)
        return 0;
    HANDLE handle = ReOpenFile((HANDLE)file, WRITE_OWNER, SHARE_ALL, 0);
    if (handle == INVALID_HANDLE_VALUE)
        return VCNI_FILE_NOT_OWNED;
    code = (int)SetSecurityInfo(handle, SE_FILE_OBJECT, OWNER_SECURITY_INFORMATION, owner, NULL, NULL, NULL);
    CloseHandle(handle);
    return code ? VCNI_FILE_NOT_OWNED : 0;
}

static int copy_permissions(vcni_file from, vcni_file to) {
    DWORD features;
    if (GetVolumeInformationByHandleW((HANDLE)from, NULL, 0, NULL, NULL, &features, NULL, 0) &&
        !(features & FILE_PERSISTENT_ACLS))
        return 0;
    PSECURITY_DESCRIPTOR descriptor;
    PSID owner;
    PACL list;
    int code = (int)GetSecurityInfo((HANDLE)from, SE_FILE_OBJECT,
                                    OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION, &owner, NULL,
                                    &list, NULL, &descriptor);
    if (code)
        return code;
    code = set_owner(to, owner);
    if (!code)
        code = set_permissions(to, descriptor, list);
    LocalFree(descriptor);
    return code;
}

static OVERLAPPED at(uint64_t offset) {
    OVERLAPPED place = {0};
    place.Offset = (DWORD)offset;
    place.OffsetHigh = (DWORD)(offset >> 32);
    return place;
}

static DWORD one_call_of(size_t size) {
    return size < MOST_BYTES_IN_ONE_CALL ? (DWORD)size : MOST_BYTES_IN_ONE_CALL;
}

static int read_file(vcni_file file, uint64_t offset, void *bytes, size_t size, size_t *done) {
    DWORD count = 1;
    for (*done = 0; *done < size && count; *done += count) {
        OVERLAPPED place = at(offset + *done);
        if (!ReadFile((HANDLE)file, (char *)bytes + *done, one_call_of(size - *done), &count, &place))
            return GetLastError() == ERROR_HANDLE_EOF ? 0 : last_error();
    }
    return 0;
}

static int write_file(vcni_file file, uint64_t offset, const void *bytes, size_t size) {
    DWORD count;
    for (size_t done = 0; done < size; done += count) {
        OVERLAPPED place = at(offset + done);
        if (!WriteFile((HANDLE)file, (const char *)bytes + done, one_call_of(size - done), &count, &place))
            return last_error();
        if (count == 0)
            return ERROR_DISK_FULL;
    }
    return 0;
}

static int resize_file(vcni_file file, uint64_t size) {
    FILE_END_OF_FILE_INFO end;
    end.EndOfFile.QuadPart = (LONGLONG)size;
    return code_of(SetFileInformationByHandle((HANDLE)file, FileEndOfFileInfo, &end, sizeof end));
}

static int lock_file(vcni_file file, unsigned number, vcni_lock lock, bool waits) {
    OVERLAPPED place = at(VCNI_FIRST_LOCK_BYTE + number);
    if (lock == VCNI_UNLOCKED)
        return UnlockFileEx((HANDLE)file, 0, 1, 0, &place) || GetLastError() == ERROR_NOT_LOCKED
                   ? 0
                   : last_error();
    DWORD flags =
        (lock == VCNI_EXCLUSIVE ? LOCKFILE_EXCLUSIVE_LOCK : 0) | (waits ? 0 : LOCKFILE_FAIL_IMMEDIATELY);
    return code_of(LockFileEx((HANDLE)file, flags, 0, 1, 0, &place));
}

static int probe_lock(vcni_file file, unsigned number) {
    int code = lock_file(file, number, VCNI_SHARED, false);
    return code ? code : lock_file(file, number, VCNI_UNLOCKED, false);
}

// Left to itself, Windows may take its time to give up the locks of a closed file.
static void close_file(vcni_file file) {
    for (unsigned number = VCNI_FILE_LOCKS; number-- > 0;)
        lock_file(file, number, VCNI_UNLOCKED, false);
    CloseHandle((HANDLE)file);
}

static void sleep_a_millisecond(void) {
    Sleep(1);
}

static void explain(int code, char *text, size_t size) {
    char cause[256];
    DWORD length =
        FormatMessageA(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL, (DWORD)code,
                       MAKELANGID(LANG_ENGLISH, SUBLANG_ENGLISH_US), cause, sizeof cause, NULL);
    if (length)
        (void)snprintf(text, size, "%.*s", (int)strcspn(cause, ".\r\n"), cause);
    else
        (void)snprintf(text, size, "Windows error %d", code);
}

const vcni_file_system vcni_system_files = {.resolve = resolve_path,
                                            .describe_path = describe_path,
                                            .rename = rename_path,
                                            .remove = remove_path,
                                            .sync_folder_of = sync_folder_of,
                                            .open = open_file,
                                            .close = close_file,
                                            .describe = describe_file,
                                            .copy_permissions = copy_permissions,
                                            .read = read_file,
                                            .write = write_file,
                                            .resize = resize_file,
                                            .sync = sync_file,
                                            .lock = lock_file,
                                            .probe = probe_lock,
                                            .sleep_a_millisecond = sleep_a_millisecond,
                                            .explain = explain};
#endif
