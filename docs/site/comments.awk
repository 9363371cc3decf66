# Rewrites a public header for Doxygen, which would drop much of what its comments say.
#
# - The `//` comment at the top describes the file.
# - A later one holds for the declarations after it, which become a group.
# - A `///` comment holds for each function up to the next empty line.

function close_group() {
    if (is_in_group)
        print "///@}"
    is_in_group = 0
}

NR == 1 { print "/// \\file" }

/^\/\/( |$)/ {
    if (is_past_top && !is_in_note) {
        close_group()
        print "/// \\name"
        is_in_note = 1
    }
    print "/" $0
    next
}

is_in_note {
    print "///@{\n"
    is_in_note = 0
    is_in_group = 1
}

{ is_past_top = 1 }

/^\/\/\// {
    comment = (is_used ? "" : comment) $0 "\n"
    is_used = 0
    print
    next
}

/^VCN_API/ && is_used { printf "%s", comment }
/^$/ { comment = "" }
{
    is_used = 1
    print
}

END { close_group() }
