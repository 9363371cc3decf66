// A file that every rank opens by itself, and reads or writes at places of its own.
//
// This is POSIX and not MPI-IO, whose collective open never returns in Open MPI if only some ranks can see
// the path, and which overruns a buffer on a long one.
#ifndef VICINAL_MPI_FILE_H
#define VICINAL_MPI_FILE_H

#include "team.h"

typedef struct shared_file {
    rank_team *team;
    const char *path;
    int descriptor; // Negative if it is not open.
    uint64_t size;  // When it was opened to read.
} shared_file;

// What the system refuses is a fault.
bool vcni_mpi_open_to_read(rank_team *team, const char *path, shared_file *file);
bool vcni_mpi_read(const shared_file *file, uint64_t offset, void *bytes, size_t size);
bool vcni_mpi_write(const shared_file *file, uint64_t offset, const void *bytes, size_t size);

// Accepts a file that failed to open.
void vcni_mpi_close(shared_file *file);

// Collective, also after a fault. Makes an empty draft beside `path`, and checks that all ranks see the same.
bool vcni_mpi_open_draft(rank_team *team, const char *path, shared_file *draft);

// Collective. Closes the draft and moves it to `path`, or removes it if any rank has a fault.
void vcni_mpi_publish_draft(shared_file *draft, const char *path);

#endif
