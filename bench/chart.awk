# Draws each ratio against a peer, from one or more suites' CSV files:
#
#   awk -f bench/chart.awk build/bench/world.csv >docs/images/ratios.svg
BEGIN {
    FS = ","
    width = 760; step = 17; top = 42
    least = 0.5; most = 100; left = 300; right = 735
    bottom = top
}

function x_of(ratio) {
    return left + (right - left) * log(ratio / least) / log(most / least)
}

function text(x, y, class, words) {
    return sprintf("<text x=\"%.1f\" y=\"%d\" class=\"%s\">%s</text>\n", x, y, class, words)
}

function line(x, from, to, class) {
    return sprintf("<path d=\"M%.1f %dV%d\" class=\"%s\"/>\n", x, from, to, class)
}

FNR == 1 {
    suite = FILENAME
    gsub(/.*\/|\.csv$/, "", suite)
    bottom += step + 6
    rows = rows text(12, bottom, "suite", suite)
}

# The other rows compare vicinal with itself or with a budget.
FNR > 1 && $1 !~ /\// && $2 ~ /^(jolt|box2d|scipy|shapely|libigl|bullet|embree|fcl|nanoflann|iitii|boost|sqlite|libspatialindex|LAMMPS|loop|qsort)/ {
    bottom += step
    start = x_of($3 < 1 ? $3 : 1)
    end = x_of($3 < 1 ? 1 : $3)
    rows = rows text(24, bottom, "case", $1) text(160, bottom, "peer", $2)
    rows = rows sprintf("<rect x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"11\" class=\"bar\"/>\n",
                        start, bottom - 10, end - start)
    rows = rows text(left - 4, bottom, "ratio", $3)
}

END {
    printf "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %d %d\" width=\"%d\">\n", width, bottom + 16, width
    print "<style>text{font:12px sans-serif;fill:#222}.suite{font-weight:bold}.peer,.tick{fill:#666}"
    print ".tick{text-anchor:middle}.ratio{text-anchor:end}.bar{fill:#3b7dc4}"
    print ".grid{stroke:#ddd}.level{stroke:#888}</style>"
    print "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>"
    printf "%s", text(12, 20, "suite", "Times as fast as the best peer, on one thread")
    count = split("1 2 5 10 20 50 100", ticks, " ")
    for (i = 1; i <= count; i++)
        printf "%s", line(x_of(ticks[i]), top + 6, bottom + 6, i == 1 ? "level" : "grid") \
                     text(x_of(ticks[i]), top, "tick", ticks[i])
    print rows "</svg>"
}
