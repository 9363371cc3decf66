// The caller's data on bodies and ghosts. The domain holds the arrays, so that an exchange has no argument
// that could be wrong on one rank, and needs no reduction to agree on that.
#include "domain.h"

#include <string.h>

void vcni_mpi_allocate_field(rank_team *team, local_layout *layout, size_t number, size_t item_size) {
    field_arrays *arrays = &layout->fields[number];
    arrays->items = vcni_mpi_allocate_zeros(team, &arrays->memory, layout->count, item_size);
    arrays->outbox = vcni_mpi_allocate(team, &arrays->memory, layout->halo.out_count, item_size);
}

static void create_field(vcn_mpi_domain *domain, size_t item_size, vcn_mpi_field **field) {
    rank_team *team = &domain->team;
    if (!field)
        vcni_mpi_fail(team, VCN_ERROR_ARGUMENT, 0, "The place for the field is NULL.");
    if (item_size == 0 || item_size > VCN_MPI_MAX_ITEM_SIZE)
        vcni_mpi_fail(team, item_size ? VCN_ERROR_LIMIT : VCN_ERROR_ARGUMENT, 0,
                      "The field's items have %zu bytes; they must have from 1 to %d.", item_size,
                      VCN_MPI_MAX_ITEM_SIZE);
    size_t number = 0;
    while (number < VCN_MPI_MAX_FIELDS && domain->fields[number].item_size > 0)
        number++;
    if (number < VCN_MPI_MAX_FIELDS)
        vcni_mpi_allocate_field(team, &domain->layout, number, item_size);
    else
        vcni_mpi_fail(team, VCN_ERROR_LIMIT, 0, "The domain has %d fields already.", VCN_MPI_MAX_FIELDS);
    uint64_t fingerprint = mix(vcni_mpi_fingerprint(CALL_FIELD, &item_size, sizeof item_size), number);
    if (vcni_mpi_agree_on(team, fingerprint, "another item size or other fields", NULL) && field) {
        *field = &domain->fields[number];
        **field = (vcn_mpi_field){domain, item_size};
    } else if (number < VCN_MPI_MAX_FIELDS) {
        vcni_mpi_release(team, &domain->layout.fields[number].memory);
    }
}

vcn_status vcn_mpi_field_create(vcn_mpi_domain *domain, size_t item_size, vcn_mpi_field **field,
                                vcn_error *error) {
    if (field)
        *field = NULL;
    if (!domain)
        return vcni_mpi_refuse(error, "The domain is NULL.");
    vcni_mpi_begin(&domain->team);
    create_field(domain, item_size, field);
    return vcni_mpi_end(&domain->team, error);
}

static field_arrays *arrays_of(const vcn_mpi_field *field) {
    return &field->domain->layout.fields[field - field->domain->fields];
}

void vcn_mpi_field_destroy(vcn_mpi_field *field) {
    if (!field)
        return;
    vcni_mpi_release(&field->domain->team, &arrays_of(field)->memory);
    field->item_size = 0;
}

void *vcn_mpi_field_items(const vcn_mpi_field *field) {
    return field ? arrays_of(field)->items : NULL;
}

vcn_status vcn_mpi_field_send_to_ghosts(vcn_mpi_field *field, vcn_error *error) {
    if (!field)
        return vcni_mpi_refuse(error, "The field is NULL.");
    const field_arrays *arrays = arrays_of(field);
    vcni_mpi_send_to_ghosts(&field->domain->team, &field->domain->layout, arrays->items, field->item_size,
                            arrays->outbox);
    return VCN_OK;
}

vcn_status vcn_mpi_field_sum_doubles(vcn_mpi_field *field, vcn_error *error) {
    if (!field)
        return vcni_mpi_refuse(error, "The field is NULL.");
    if (field->item_size % sizeof(double) != 0)
        return vcni_mpi_refuse(error, "The field cannot be summed: its items do not consist of doubles.");
    rank_team *team = &field->domain->team;
    const local_layout *layout = &field->domain->layout;
    size_t width = field->item_size / sizeof(double);
    double *items = arrays_of(field)->items;
    double *returned = arrays_of(field)->outbox;
    vcni_mpi_begin(team);
    vcni_mpi_send_back(team, &layout->halo, items + layout->owned_count * width, returned, field->item_size);
    for (size_t i = 0; i < layout->halo.out_count; i++)
        for (size_t c = 0; c < width; c++)
            items[layout->sources[i] * width + c] += returned[i * width + c];
    memset(items + layout->owned_count * width, 0, layout->halo.in_count * field->item_size);
    return vcni_mpi_end(team, error);
}
