// A new build and a compaction replace the file, and keep whose it is and who may use it.
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "support/index/r_tree_files.h"

enum { OWNER = 1234, GROUP = 5678, STRANGER = 4321 };

static vcn_status replace_file(bool compacts, vcn_error *error) {
    vcn_r_tree *tree = open_tree(tree_path, compacts ? VCN_OPEN_WRITE : VCN_OPEN_CREATE);
    vcn_status status = compacts ? vcn_r_tree_compact(tree, error) : vcn_r_tree_commit(tree, error);
    vcn_r_tree_destroy(tree);
    return status;
}

static struct stat status_of_file(void) {
    struct stat status;
    require(stat(tree_path, &status) == 0);
    return status;
}

static void make_file(mode_t mode) {
    r_tree_model model = r_model_in_file(50, 1);
    r_model_destroy(&model);
    require(chmod(tree_path, mode) == 0);
}

// Only root can give a file away.
TEST(the_owner_group_and_mode_stay) {
    for (int compacts = 0; compacts < 2; compacts++) {
        make_file(0640);
        if (chown(tree_path, OWNER, GROUP))
            skip();
        ino_t old_number = status_of_file().st_ino;
        require_ok(replace_file(compacts, NULL));
        struct stat now = status_of_file();
        require(now.st_ino != old_number);
        require(now.st_uid == OWNER && now.st_gid == GROUP && (now.st_mode & 0777) == 0640);
    }
}

TEST(a_user_who_cannot_keep_the_owner_is_refused) {
    for (int compacts = 0; compacts < 2; compacts++) {
        make_file(0666);
        uint64_t sum = sum_of_file(tree_path);
        char folder[64];
        (void)snprintf(folder, sizeof folder, "%.*s", (int)strcspn(tree_path, "/"), tree_path);
        if (chown(tree_path, OWNER, GROUP) || chmod(folder, 0777) || seteuid(STRANGER))
            skip();
        vcn_r_tree *tree = NULL;
        bool is_reachable = vcn_r_tree_open(tree_path, VCN_OPEN_READ, NULL, &tree, NULL) == VCN_OK;
        vcn_r_tree_destroy(tree);
        vcn_error error;
        vcn_status status = is_reachable ? replace_file(compacts, &error) : VCN_OK;
        require(seteuid(0) == 0 && chmod(folder, 0700) == 0);
        if (!is_reachable)
            skip();
        require(status == VCN_ERROR_FILE && strstr(error.message, "keep its owner"));
        require(status_of_file().st_uid == OWNER && sum_of_file(tree_path) == sum);
    }
}

TEST(the_access_list_stays) {
    static const char name[] = "system.posix_acl_access";
    // The version, then a tag with the rights and an id for the owner, one user, the group, the mask and
    // others.
    const uint32_t list[] = {2,          0x60001, UINT32_MAX, 0x60002, STRANGER,  0x00004,
                             UINT32_MAX, 0x60010, UINT32_MAX, 0x00020, UINT32_MAX};
    for (int compacts = 0; compacts < 2; compacts++) {
        make_file(0600);
        if (setxattr(tree_path, name, list, sizeof list, 0))
            skip();
        require_ok(replace_file(compacts, NULL));
        uint32_t now[COUNT_OF(list)];
        require(getxattr(tree_path, name, now, sizeof now) == sizeof now &&
                same_bytes(now, list, sizeof now));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_owner_group_and_mode_stay),
        cmocka_unit_test(a_user_who_cannot_keep_the_owner_is_refused),
        cmocka_unit_test(the_access_list_stays),
    };
    return RUN_FILE_TESTS(tests);
}
