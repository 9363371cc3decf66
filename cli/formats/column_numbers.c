// Rows are streamed, so each number is taken the likelier way, and that is checked when the table ends.
#include "formats/column_numbers.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>

static const char *const LABELS[] = {"total",  "totals", "grand total", "subtotal",      "sum",
                                     "summe",  "suma",   "somme",       "gesamt",        "ergebnis",
                                     "totale", "totaal", "gesamtsumme", "gesamtergebnis"};

// A spreadsheet saves rounded numbers, but sums the exact ones.
static const double RELATIVE_ROUNDING = 1e-3;

void numbers_start_row(table_numbers *all, const csv_row *row) {
    all->rows_since_label = all->label ? 1 : all->rows_since_label + 1;
    all->label = NULL;
    all->lone_total.line = 0;
    const text_span *cell = row->cells, *end = cell + row->filled_count;
    while (cell < end && (*cell->text | ' ') < 'a')
        cell++;
    if (cell == end || all->keeps_totals || !strchr("egst", *cell->text | ' ')) // No label starts otherwise.
        return;
    for (size_t i = 0; i < sizeof LABELS / sizeof *LABELS; i++)
        if ((*cell->text | ' ') == *LABELS[i] && strncasecmp(cell->text, LABELS[i], strlen(LABELS[i])) == 0 &&
            !isalpha((unsigned char)cell->text[strlen(LABELS[i])]))
            all->label = cell->text;
}

static bool report_total(place where) {
    return report_error_at(where, "the row is named like a total and holds the sum of those above; delete "
                                  "it, or if it is data, give --keep-totals");
}

static bool is_about(double value, double sum) {
    return fabs(value - sum) < RELATIVE_ROUNDING * fabs(value);
}

// To equal a single row is chance, unless the table ends there.
static bool add_to_sum(table_numbers *all, column_numbers *column, const place *where, double value) {
    bool is_sum =
        all->label && (is_about(value, column->sum) || is_about(value, column->sum - column->sum_at_label));
    column->sum += value;
    if (all->label)
        column->sum_at_label = column->sum;
    if (is_sum)
        all->lone_total = *where;
    return !is_sum || all->rows_since_label == 2 || report_total(*where);
}

bool numbers_add(table_numbers *all, column_numbers *column, const char *text, const place *where,
                 parsed_number *number) {
    char mark = number->decimal_mark, given = all->decimal_mark;
    mark_use *use = &all->marks[mark == ','];
    if (number->could_mark_thousands) {
        bool is_grouped = given ? mark != given : use->marks_thousands;
        if (use->doubt.line == 0 && !given)
            *use = (mark_use){use->marks_decimals, use->marks_thousands, *where, quote(text), is_grouped};
        if (is_grouped)
            parse_grouped_number(text, number);
        column->has_doubt = true;
    } else if (given && ((mark && mark != given) || number->thousands_mark == given)) {
        return report_error_at(*where, "%s is not written with the decimal %s that was given",
                               quote(text).text, given == ',' ? "comma" : "point");
    } else {
        use->marks_decimals |= mark != 0;
        all->marks[0].marks_thousands |= number->thousands_mark == '.';
        all->marks[1].marks_thousands |= number->thousands_mark == ',';
        column->has_whole |= !mark;
    }
    all->mixes_whole_and_doubt |= column->has_whole && column->has_doubt;
    return add_to_sum(all, column, where, number->value);
}

static bool is_settled(const table_numbers *all, bool is_comma) {
    const mark_use *own = &all->marks[is_comma], *other = &all->marks[!is_comma];
    if (own->marks_thousands)
        return own->was_read_as_thousands && !own->marks_decimals;
    if (other->marks_decimals || (other->doubt.line > 0 && !other->marks_thousands))
        return false;
    // Those who write decimal commas separate cells with semicolons.
    if (own->marks_decimals || other->marks_thousands || (!is_comma && all->separator == ','))
        return true;
    return !all->mixes_whole_and_doubt && (!is_comma || all->separator == ';');
}

bool numbers_finish(const table_numbers *all) {
    for (size_t i = 0; i < 2; i++)
        if (all->marks[i].doubt.line > 0 && !is_settled(all, i == 1))
            return report_error_at(all->marks[i].doubt,
                                   "%s is ambiguous, as its %s could mark decimals or thousands; give "
                                   "--decimal point or --decimal comma",
                                   all->marks[i].text.text, i == 1 ? "comma" : "point");
    return all->lone_total.line == 0 || report_total(all->lone_total);
}
