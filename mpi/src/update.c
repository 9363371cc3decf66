// Updates a domain, as a Verlet list does: one reduction decides whether the candidates still hold. If so,
// only the ghosts' shapes travel.
#include "domain.h"

// What a rank can find that all must know.
enum { HAS_NEW_IDS = 1, HAS_STRAYED = 2, HAS_OPTIONS = 4 };

static bool has_same_ids(const local_layout *layout, const body_input *input) {
    if (!layout->ids || input->given.count != layout->owned_count)
        return false;
    for (size_t i = 0; i < layout->owned_count; i++)
        if (id_at(input, i) != layout->ids[i])
            return false;
    return true;
}

static bool is_near(particle now, const particle *before, double skin) {
    double allowed = skin / 2 - greater(now.radius - before->radius, 0);
    double move[3];
    for (int c = 0; c < 3; c++)
        move[c] = now.position[c] - before->position[c];
    return allowed >= 0 && inner(move, move) <= allowed * allowed;
}

static bool is_inside(const vcn_box *box, const vcn_box *fat) {
    bool result = true;
    for (int c = 0; c < 3; c++)
        result &= (fat->min[c] <= box->min[c]) & (box->max[c] <= fat->max[c]);
    return result;
}

static bool are_equal(vcn_body_options a, vcn_body_options b) {
    return a.is_static == b.is_static && a.group == b.group && a.layers == b.layers &&
           a.ignored_layers == b.ignored_layers;
}

static bool have_same_cell(const cell_frame *a, const cell_frame *b) {
    return vcni_mpi_hash_cell(CALL_UPDATE, a) == vcni_mpi_hash_cell(CALL_UPDATE, b);
}

// A strain may shorten any pair's vector by its part, which each of the two particles makes up for with half.
static bool follows_cell(const local_layout *layout, const body_input *input,
                         const vcn_mpi_domain_options *options) {
    deformation map = vcni_mpi_deformation(&layout->reference_frame, &input->frame);
    const particle *before = layout->references;
    for (size_t i = 0; i < layout->owned_count; i++) {
        particle now = particle_at(input, i);
        double lost = map.strain * (particle_size(before[i].radius, options->cutoff) + options->skin) / 2;
        double grown = greater(now.radius - before[i].radius, 0);
        if (!(vcni_mpi_own_move(&map, before[i].position, now.position) + grown + lost <= options->skin / 2))
            return false;
    }
    return map.strain < 1;
}

static bool skin_holds(const local_layout *layout, const body_input *input,
                       const vcn_mpi_domain_options *options) {
    if (!have_same_cell(&input->frame, &layout->reference_frame))
        return follows_cell(layout, input, options);
    for (size_t i = 0; i < layout->owned_count; i++)
        if (input->are_particles
                ? !is_near(particle_at(input, i), (const particle *)layout->references + i, options->skin)
                : !is_inside(box_at(input, i), (const vcn_box *)layout->references + i))
            return false;
    for (size_t i = 0; i < layout->owned_count && (layout->options || input->given.options); i++)
        if (!are_equal(options_at(input, i), layout->options ? layout->options[i] : (vcn_body_options){0}))
            return false;
    return true;
}

static void step(vcn_mpi_domain *domain, const body_input *input) {
    local_layout *layout = &domain->layout;
    for (size_t i = 0; i < layout->owned_count; i++)
        copy_shape(input, i, layout->shapes, i);
    vcni_mpi_send_to_ghosts(&domain->team, layout, layout->shapes, shape_size(&domain->options),
                            layout->outbox);
    if (!have_same_cell(&input->frame, &layout->frame)) {
        layout->frame = input->frame;
        vcni_mpi_find_slop(layout, domain->options.skin);
    }
    if (input->are_particles)
        vcni_mpi_place_particles(layout);
    vcni_mpi_pick_pairs(&domain->options, layout);
    if (domain->options.has_events)
        vcni_mpi_step_events(layout);
}

static bool make_layout(vcn_mpi_domain *domain, const body_input *input, uint64_t news,
                        local_layout *layout) {
    rank_team *team = &domain->team;
    const vcn_mpi_domain_options *options = &domain->options;
    if ((news & HAS_NEW_IDS && !vcni_mpi_check_ids(team, input)) ||
        !vcni_mpi_find_ghosts(team, options, input, (news & HAS_OPTIONS) != 0, layout))
        return false;
    if (input->are_particles)
        vcni_mpi_place_particles(layout);
    vcni_mpi_find_candidates(team, options, &domain->list, layout);
    for (size_t i = 0; i < VCN_MPI_MAX_FIELDS; i++)
        if (domain->fields[i].item_size > 0)
            vcni_mpi_allocate_field(team, layout, i, domain->fields[i].item_size);
    if (is_sound(team))
        vcni_mpi_pick_pairs(options, layout);
    return options->has_events ? vcni_mpi_rebuild_events(team, &domain->layout, layout)
                               : vcni_mpi_agree(team);
}

void vcni_mpi_drop_spares(vcn_mpi_domain *domain) {
    vcni_mpi_release(&domain->team, &domain->team.spare);
    vcn_neighbor_list_destroy(domain->list.list);
    domain->list = (kept_list){0};
}

static bool rebuild(vcn_mpi_domain *domain, const body_input *input, uint64_t news) {
    local_layout next = {0};
    if (!make_layout(domain, input, news, &next)) {
        vcni_mpi_release_layout(&domain->team, &next);
        return false;
    }
    bool has_shrunk = next.count < domain->layout.count - domain->layout.count / 8;
    vcni_mpi_replace(&domain->team, &domain->team.spare, &domain->layout.memory);
    vcni_mpi_release_layout(&domain->team, &domain->layout);
    domain->layout = next;
    if (has_shrunk)
        vcni_mpi_drop_spares(domain);
    return true;
}

bool vcni_mpi_update(vcn_mpi_domain *domain, const vcn_mpi_bodies *bodies) {
    rank_team *team = &domain->team;
    body_input input;
    uint64_t news = 0;
    if (vcni_mpi_read_bodies(team, &domain->options, bodies, &input)) {
        news = !has_same_ids(&domain->layout, &input)                   ? HAS_NEW_IDS
               : !skin_holds(&domain->layout, &input, &domain->options) ? HAS_STRAYED
                                                                        : 0;
        news |= input.given.options ? HAS_OPTIONS : 0;
    }
    if (!vcni_mpi_agree_on(team, vcni_mpi_hash_cell(CALL_UPDATE, &input.frame), "another cell", &news))
        return false;
    bool rebuilds = (news & (HAS_NEW_IDS | HAS_STRAYED)) != 0;
    if (!rebuilds)
        step(domain, &input);
    else if (!rebuild(domain, &input, news))
        return false;
    domain->was_rebuilt = rebuilds;
    vcni_mpi_drop_indexes(domain);
    return true;
}

vcn_status vcn_mpi_domain_update(vcn_mpi_domain *domain, const vcn_mpi_bodies *bodies, vcn_error *error) {
    if (!domain)
        return vcni_mpi_refuse(error, "The domain is NULL.");
    vcni_mpi_begin(&domain->team);
    vcni_mpi_update(domain, bodies);
    return vcni_mpi_end(&domain->team, error);
}
