package dev.sqlwarehouse.ingest.seed;

import dev.sqlwarehouse.ingest.values.ParsedNumber;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a column with a decimal point and with a decimal comma, to learn which of them the file means. */
final class NumberEvidence {
    private final Optional<Character> declared;
    private final NumberTally point = new NumberTally('.');
    private final NumberTally comma = new NumberTally(',');
    private @Nullable ExampleValue firstAmbiguous;

    NumberEvidence(Optional<Character> declared) {
        this.declared = declared;
    }

    /** Returns the separators that a file may be using, the likelier first. */
    static List<Character> candidates(Optional<Character> declared) {
        return declared.map(List::of).orElse(List.of('.', ','));
    }

    void add(String text, int line) {
        ParsedNumber withPoint = ParsedNumber.parse(text, '.');
        boolean unmarked = withPoint != null && withPoint.scale() == 0 && withPoint.thousandsMark() == 0;
        ParsedNumber withComma = unmarked ? withPoint : ParsedNumber.parse(text, ',');
        point.add(withPoint, text, line);
        comma.add(withComma, text, line);
        if (firstAmbiguous == null
                && withPoint != null
                && withComma != null
                && withPoint.scale() != withComma.scale()) {
            firstAmbiguous = new ExampleValue(line, text);
        }
    }

    long mostMatches() {
        return Math.max(point.matches, comma.matches);
    }

    /** Returns the separator that this column proves for its file. Among commas, "1,2" may be a list and proves nothing. */
    Optional<Character> provenSeparator(char delimiter) {
        if (point.readsAll() == comma.readsAll()) {
            return Optional.empty();
        }
        NumberTally only = point.readsAll() ? point : comma;
        boolean proves = only.firstFraction != null
                && only.firstPrefixed == null
                && (only.separator != delimiter || only.firstGrouped != null);
        return proves ? Optional.of(only.separator) : Optional.empty();
    }

    /** Returns the reading that fits the most values; where both fit, the one that the rest of the file uses. */
    NumberTally reading(ValueConventions file) {
        char separator = declared.orElseGet(() -> point.matches == comma.matches
                ? file.decimalSeparator().orElse('.')
                : point.matches > comma.matches ? '.' : ',');
        return separator == '.' ? point : comma;
    }

    /** Returns a value such as 1,234 that nothing in the file explains. */
    Optional<ExampleValue> ambiguity(ValueConventions file) {
        // 1.234 is in doubt only among semicolons, which are the mark of a decimal-comma locale.
        boolean inDoubt = file.decimalSeparator().isEmpty()
                && point.readsAll()
                && comma.readsAll()
                && (comma.firstFraction != null || file.delimiter() == ';');
        return inDoubt ? Optional.ofNullable(firstAmbiguous) : Optional.empty();
    }
}
