package dev.sqlwarehouse.ingest.seed;

import dev.sqlwarehouse.ingest.values.Cells;
import dev.sqlwarehouse.ingest.values.CommonDates;
import dev.sqlwarehouse.ingest.values.DateSpelling;
import dev.sqlwarehouse.ingest.values.ParsedTime;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a column in each spelling that its file may use, to learn whether the day or the month comes first. */
final class DateEvidence {
    private final List<Tally> tallies;
    private @Nullable ExampleValue firstAmbiguous;

    /** Counts how the column's values fit one spelling. */
    static final class Tally {
        final DateSpelling spelling;
        long matches;
        int fractionDigits;

        @Nullable
        ExampleValue firstMisfit;

        @Nullable
        ExampleValue firstZoned;

        @Nullable
        ExampleValue firstUnzoned;

        @Nullable
        ExampleValue finest;

        boolean hasTime;
        long canonicalDates;
        long canonicalTimestamps;

        private Tally(DateSpelling spelling) {
            this.spelling = spelling;
        }

        private void add(@Nullable ParsedTime moment, String text, int line) {
            if (moment == null) {
                firstMisfit = firstMisfit == null ? new ExampleValue(line, text) : firstMisfit;
                return;
            }
            matches++;
            hasTime |= moment.kind() != ParsedTime.Kind.DATE;
            if (spelling instanceof CommonDates && text.charAt(4) == '-' && text.charAt(7) == '-') {
                countIfCanonical(moment.kind(), text);
            }
            if (moment.kind() == ParsedTime.Kind.ZONED) {
                firstZoned = firstZoned == null ? new ExampleValue(line, text) : firstZoned;
            } else if (firstUnzoned == null) {
                firstUnzoned = new ExampleValue(line, text);
            }
            int digits = moment.fractionDigits();
            if (digits > fractionDigits) {
                fractionDigits = digits;
                finest = new ExampleValue(line, text);
            }
        }

        private void countIfCanonical(ParsedTime.Kind kind, String text) {
            if (kind == ParsedTime.Kind.DATE && text.length() == "2024-02-29".length()) {
                canonicalDates++;
            } else if (kind == ParsedTime.Kind.LOCAL
                    && text.length() == "2024-02-29 08:00:00".length()
                    && Cells.isDigit(text.charAt(9))
                    && text.charAt(10) == ' '
                    && text.charAt(16) == ':') {
                canonicalTimestamps++;
            }
        }

        boolean respelled() {
            return (hasTime ? canonicalTimestamps : canonicalDates) < matches;
        }

        boolean readsAll() {
            return matches > 0 && firstMisfit == null;
        }
    }

    DateEvidence(List<DateSpelling> candidates) {
        this.tallies = candidates.stream().map(Tally::new).toList();
    }

    void add(String text, int line) {
        Tally first = tallies.get(0);
        ParsedTime moment = first.spelling.parse(text);
        first.add(moment, text, line);
        if (tallies.size() > 1) {
            Tally second = tallies.get(1);
            boolean mayDiffer = mayDependOnOrder(text);
            ParsedTime other = mayDiffer ? second.spelling.parse(text) : moment;
            second.add(other, text, line);
            if (mayDiffer && firstAmbiguous == null && moment != null && other != null && !moment.equals(other)) {
                firstAmbiguous = new ExampleValue(line, text);
            }
        }
    }

    private static boolean mayDependOnOrder(String text) {
        return text.length() > 2
                && Cells.isDigit(text.charAt(0))
                && !(Cells.isDigit(text.charAt(1)) && Cells.isDigit(text.charAt(2)));
    }

    long mostMatches() {
        return tallies.stream().mapToLong(tally -> tally.matches).max().orElse(0);
    }

    /** Returns the spelling that this column proves for its file. */
    Optional<DateSpelling> provenSpelling() {
        List<Tally> fitting = tallies.stream().filter(Tally::readsAll).toList();
        return fitting.size() == 1 ? Optional.of(fitting.get(0).spelling) : Optional.empty();
    }

    /** Returns the reading that fits the most values; where both fit, the one that the rest of the file uses. */
    Tally reading(ValueConventions file) {
        Tally first = tallies.get(0);
        Tally last = tallies.get(tallies.size() - 1);
        if (first.matches == last.matches) {
            return file.dates().equals(Optional.of(last.spelling)) ? last : first;
        }
        return first.matches > last.matches ? first : last;
    }

    /** Returns a value such as 01/02/2024 that nothing in the file explains. */
    Optional<ExampleValue> ambiguity(ValueConventions file) {
        return file.dates().isEmpty() && tallies.stream().allMatch(Tally::readsAll)
                ? Optional.ofNullable(firstAmbiguous)
                : Optional.empty();
    }
}
