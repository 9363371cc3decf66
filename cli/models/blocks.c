// Counts before it unfolds, as a few lines can place a block a billion times.
#include "models/blocks.h"

#include "shell/memory.h"

#include <stdlib.h>

void blocks_release(block_set *set) {
    for (size_t i = 0; i < set->keys.count; i++) {
        free(set->blocks[i].name);
        free(set->blocks[i].fallback_name);
        free(set->blocks[i].fault);
        free(set->blocks[i].items);
    }
    free(set->blocks);
    name_set_release(&set->keys);
}

size_t blocks_find(block_set *set, const char *key) {
    size_t count = set->keys.count, number = name_set_add(&set->keys, (text_span){key, strlen(key)});
    if (number == count) {
        set->blocks = reserve(set->blocks, &set->capacity, count + 1, sizeof(block));
        set->blocks[number] = (block){.within = IN_PLACE};
    }
    return number;
}

void block_add_item(block *outer, block_item item) {
    outer->items = reserve(outer->items, &outer->item_capacity, outer->item_count + 1, sizeof item);
    outer->items[outer->item_count++] = item;
}

void replace_text(char **text, const char *value) {
    free(*text);
    *text = value ? copy_text(value) : NULL;
}

static bool count_items(block_set *set, block *outer, size_t depth, place where) {
    if (outer->fault)
        return report_error_at(where, "%s", outer->fault);
    if (depth + outer->height > MAX_BLOCK_DEPTH)
        return report_error_at(where, "an object contains itself, or objects are nested over %d deep",
                               MAX_BLOCK_DEPTH);
    for (size_t i = 0; !outer->is_counted && i < outer->item_count; i++) {
        block *inner = outer->items[i].is_mesh ? NULL : &set->blocks[outer->items[i].target];
        if (inner && !count_items(set, inner, depth + 1, where))
            return false;
        outer->size += inner ? inner->size : 1;
        if (inner && inner->height >= outer->height)
            outer->height = inner->height + 1;
        if (outer->size > MAX_MODEL_PARTS)
            return report_error_at(where, "it has more than %d parts", MAX_MODEL_PARTS);
    }
    if (outer->is_counted)
        return true;
    // Ways that end in no mesh would take time without being counted.
    size_t kept = 0;
    for (size_t i = 0; i < outer->item_count; i++)
        if (outer->items[i].is_mesh || set->blocks[outer->items[i].target].size > 0)
            outer->items[kept++] = outer->items[i];
    outer->item_count = kept;
    outer->is_counted = true;
    return true;
}

static void add_parts(const block_set *set, const block *outer, const placement *where, const char *name,
                      model *scene) {
    name = outer->name && *outer->name ? outer->name : name;
    placement base = place_within(where, &outer->within);
    for (size_t i = 0; i < outer->item_count; i++) {
        const block_item *item = &outer->items[i];
        placement both = place_within(&base, &item->where);
        const char *shown = *name || !outer->fallback_name ? name : outer->fallback_name;
        if (item->is_mesh)
            model_add_part(scene, (text_span){shown, strnlen(shown, MAX_BLOCK_NAME_BYTES)}, item->target,
                           &both);
        else
            add_parts(set, &set->blocks[item->target], &both, name, scene);
    }
}

bool blocks_unfold(block_set *set, size_t root, model *scene) {
    if (!count_items(set, &set->blocks[root], 0, (place){.file = scene->file}))
        return false;
    add_parts(set, &set->blocks[root], &IN_PLACE, "", scene);
    return true;
}
