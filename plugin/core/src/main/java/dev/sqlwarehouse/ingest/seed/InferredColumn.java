package dev.sqlwarehouse.ingest.seed;

import dev.sqlwarehouse.ingest.csv.CsvFile;
import dev.sqlwarehouse.ingest.values.CellConverter;
import dev.sqlwarehouse.ingest.values.Cells;
import dev.sqlwarehouse.ingest.values.DateSpelling;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlType;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the type that holds every value of a column unchanged. Text always does. */
final class InferredColumn implements SeedColumn {
    private static final int MOST_FRACTION_DIGITS = 6;
    private static final int VALUES_BETWEEN_REVIEWS = 1_024;
    private static final Pattern DATE_SHAPE =
            Pattern.compile("\\d\\d?[-/](\\d\\d?|\\p{L}{3})[-/]\\d\\d(\\d\\d)?( .*)?");
    private static final Pattern AMOUNT_SHAPE =
            Pattern.compile("[-(]?\\p{Sc} ?-?\\d[\\d.,]*\\)?|-?\\d[\\d.,]*( ?[%\\p{Sc}]| \\p{L}{1,3})");

    private final CsvFile file;
    private final String name;
    private final NumberEvidence numbers;
    private final DateEvidence dates;
    private long values;
    private long booleans;
    private boolean mayBeNumbers = true;
    private boolean mayBeDates = true;
    private boolean trimmed;
    private @Nullable ExampleValue first;
    private @Nullable ExampleValue firstNonBoolean;

    InferredColumn(CsvFile file, String name, List<DateSpelling> dateSpellings) {
        this.file = file;
        this.name = name;
        this.numbers = new NumberEvidence(file.options().decimalSeparator());
        this.dates = new DateEvidence(dateSpellings);
    }

    @Override
    public void add(String cell, int line) {
        String text = Cells.trim(cell);
        trimmed |= text.isEmpty() || text.length() < cell.length();
        if (text.isEmpty()) {
            return;
        }
        if (values++ == 0) {
            first = new ExampleValue(line, text);
        }
        if (Cells.isBoolean(text)) {
            booleans++;
        } else if (firstNonBoolean == null) {
            firstNonBoolean = new ExampleValue(line, text);
        }
        if (mayBeNumbers) {
            numbers.add(text, line);
        }
        if (mayBeDates) {
            dates.add(text, line);
        }
        // A kind that most values miss can no longer be the type, and is not worth a note either.
        if (values % VALUES_BETWEEN_REVIEWS == 0) {
            mayBeNumbers &= numbers.mostMatches() * 2 >= values;
            mayBeDates &= dates.mostMatches() * 2 >= values;
        }
    }

    boolean isBlank() {
        return values == 0;
    }

    @Override
    public NumberEvidence numbers() {
        return numbers;
    }

    @Override
    public DateEvidence dates() {
        return dates;
    }

    @Override
    public Decision decide(ValueConventions conventions, Consumer<String> notes) {
        NumberTally asNumbers = numbers.reading(conventions);
        DateEvidence.Tally asDates = dates.reading(conventions);
        SqlType type;
        boolean respelled = true;
        if (asDates.readsAll()) {
            type = dateType(asDates, conventions, notes);
            respelled = asDates.respelled();
        } else if (asNumbers.readsAll()) {
            type = numberType(asNumbers, conventions, notes);
            respelled = asNumbers.respelled;
        } else if (values > 0 && booleans == values) {
            type = SqlType.BOOLEAN;
        } else {
            type = SqlType.TEXT;
            explainText(asNumbers, asDates, notes);
        }
        // Cells that are canonical as written pass through like text, which spares parsing them twice.
        SqlType convertTo = respelled || trimmed ? type : SqlType.TEXT;
        return new Decision(
                new Column(name, type), new CellConverter(convertTo, asNumbers.separator, asDates.spelling));
    }

    private SqlType dateType(DateEvidence.Tally tally, ValueConventions conventions, Consumer<String> notes) {
        if (tally.firstZoned != null && tally.firstUnzoned != null) {
            return text(
                    notes,
                    tally.firstUnzoned + ", without the offset that line " + tally.firstZoned.line() + " has",
                    "declare it timestamptz in column_types to take such values as UTC");
        }
        if (tally.fractionDigits > MOST_FRACTION_DIGITS) {
            return text(notes, tally.finest + ", finer than a microsecond", "cast it in a model");
        }
        Optional<ExampleValue> ambiguous = dates.ambiguity(conventions);
        if (ambiguous.isPresent()) {
            throw SeedColumn.ambiguousDate(file, name, ambiguous.get());
        }
        return tally.firstZoned != null ? SqlType.TIMESTAMP_ZONED : tally.hasTime ? SqlType.TIMESTAMP : SqlType.DATE;
    }

    private SqlType numberType(NumberTally tally, ValueConventions conventions, Consumer<String> notes) {
        // Postcodes and phone numbers are common and meant to be text, so they get no note.
        if (tally.firstPrefixed != null && tally.firstFraction == null) {
            return SqlType.TEXT;
        }
        ExampleValue code = tally.firstPrefixed != null ? tally.firstPrefixed : tally.firstScientific;
        if (code != null) {
            return text(notes, code + ", which may be a code", "declare a number type in column_types if it is not");
        }
        Optional<ExampleValue> ambiguous = numbers.ambiguity(conventions);
        if (ambiguous.isPresent()) {
            throw SeedColumn.ambiguousNumber(file, name, ambiguous.get());
        }
        ExampleValue doubtful = doubtfulMark(tally, conventions);
        if (doubtful != null) {
            return text(
                    notes,
                    doubtful + ", which may be a list or a code",
                    "if it is a number, declare its type in column_types");
        }
        Optional<SqlType> type = tally.type();
        if (type.isEmpty()) {
            return text(notes, "it needs more than " + NumberTally.MOST_DIGITS + " digits", "cast it in a model");
        }
        if (tally.firstGrouped != null && file.options().decimalSeparator().isEmpty()) {
            notes.accept("column " + name + " is read with thousands marks because " + tally.firstGrouped
                    + "; decimal_separator or column_types changes that");
        }
        return type.get();
    }

    /** Returns a value that is a number only by a generous reading, such as "1,2", 192.168.100.200 or 555 123 456. */
    private @Nullable ExampleValue doubtfulMark(NumberTally tally, ValueConventions conventions) {
        if (tally.firstFraction != null) {
            boolean mayBeList = tally.separator == conventions.delimiter()
                    && tally.firstGrouped == null
                    && !conventions.decimalSeparator().equals(Optional.of(','));
            return mayBeList ? tally.firstFraction : null;
        }
        boolean mayBeCode = tally.thousandsMark == ' '
                || (tally.thousandsMark == '.'
                        && !conventions.decimalSeparator().equals(Optional.of(',')));
        return mayBeCode ? tally.firstGrouped : null;
    }

    private void explainText(NumberTally asNumbers, DateEvidence.Tally asDates, Consumer<String> notes) {
        Optional<ExampleValue> odd = Stream.of(
                        oddOneOut(asDates.matches, asDates.firstMisfit),
                        oddOneOut(asNumbers.firstPrefixed == null ? asNumbers.matches : 0, asNumbers.firstMisfit),
                        oddOneOut(booleans, firstNonBoolean))
                .flatMap(Optional::stream)
                .findFirst();
        if (odd.isPresent()) {
            text(notes, odd.get().toString(), "correct it, or list it in null_values if it means NULL");
        } else if (first != null && DATE_SHAPE.matcher(first.text()).matches()) {
            text(notes, first.toString(), "if these are dates, set date_format to match them");
        } else if (first != null && AMOUNT_SHAPE.matcher(first.text()).matches()) {
            text(notes, first.toString(), "move the unit to the header to get numbers");
        } else if (first != null
                && booleans + asNumbers.matches + asDates.matches == 0
                && Cells.looksTyped(first.text())) {
            text(notes, first.toString(), "check decimal_separator and date_format");
        }
    }

    private Optional<ExampleValue> oddOneOut(long matches, @Nullable ExampleValue firstMisfit) {
        return matches * 2 >= values ? Optional.ofNullable(firstMisfit) : Optional.empty();
    }

    private SqlType text(Consumer<String> notes, String reason, String advice) {
        notes.accept("column " + name + " stays text because " + reason + "; " + advice);
        return SqlType.TEXT;
    }
}
