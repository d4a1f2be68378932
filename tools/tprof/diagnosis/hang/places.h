/* Groups the threads that stand in the same place and wait for the same kind of thing. */
#ifndef TPROF_DIAGNOSIS_HANG_PLACES_H
#define TPROF_DIAGNOSIS_HANG_PLACES_H
#include "tools/tprof/diagnosis/hang/verdict.h"

struct place {
    rank_array threads, ranks;
    double since; /* the latest of theirs */
    bool has_culprit;
};

typedef ARRAY(struct place) place_array;

/* Those with culprits come first, and among both kinds the smaller ones. */
place_array find_places(const struct hang *hang);
void places_free(place_array *places);

/* The place of a single rank, if no other has just one and some other has more; or NULL. */
const struct place *odd_place(const place_array *places);

/* What the threads of a place wait for, to free; "" if nothing. */
char *place_need_text(const struct hang *hang, const struct place *place);

#endif
