package dev.sqlwarehouse.ingest.seed;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.ingest.csv.CsvFile;
import dev.sqlwarehouse.ingest.values.CellConverter;
import dev.sqlwarehouse.ingest.values.Cells;
import dev.sqlwarehouse.ingest.values.DateSpelling;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Checks every value of a column against its entry in {@code column_types}. Only the end of the file shows how it spells
 * numbers and dates, so each spelling is tried and its first refusal kept.
 */
final class DeclaredColumn implements SeedColumn {
    private final CsvFile file;
    private final String name;
    private final SqlType type;
    private final boolean numeric;
    private final boolean temporal;
    private final NumberEvidence numbers;
    private final DateEvidence dates;
    private final List<Attempt> attempts = new ArrayList<>();

    private final class Attempt {
        final char separator;
        final DateSpelling spelling;
        final CellConverter converter;

        @Nullable
        WarehouseException refusal;

        Attempt(char separator, DateSpelling spelling) {
            this.separator = separator;
            this.spelling = spelling;
            this.converter = new CellConverter(type, separator, spelling);
        }

        void add(String cell, int line) {
            try {
                if (refusal == null) {
                    converter.convert(cell);
                }
            } catch (CellConverter.Misfit misfit) {
                refusal = file.refusal(line, Cells.show(cell) + " in column " + name + " " + misfit.reason, misfit.fix);
            }
        }
    }

    DeclaredColumn(CsvFile file, String name, SqlType type, List<DateSpelling> dateSpellings) {
        this.file = file;
        this.name = name;
        this.type = type;
        SqlType checked = CellConverter.checkedAs(type);
        this.numeric = checked instanceof SqlType.Whole
                || checked instanceof SqlType.Decimal
                || checked instanceof SqlType.Floating;
        this.temporal = checked instanceof SqlType.Day || checked instanceof SqlType.Timestamp;
        this.numbers = new NumberEvidence(file.options().decimalSeparator());
        this.dates = new DateEvidence(dateSpellings);
        List<Character> separators = NumberEvidence.candidates(file.options().decimalSeparator());
        for (char separator : numeric ? separators : separators.subList(0, 1)) {
            for (DateSpelling spelling : temporal ? dateSpellings : dateSpellings.subList(0, 1)) {
                attempts.add(new Attempt(separator, spelling));
            }
        }
    }

    @Override
    public void add(String cell, int line) {
        String text = Cells.trim(cell);
        // NaN and Infinity say nothing about the decimal separator.
        if (numeric && !text.isEmpty() && Cells.isDigit(text.charAt(text.length() - 1))) {
            numbers.add(text, line);
        } else if (temporal && !text.isEmpty()) {
            dates.add(text, line);
        }
        for (Attempt attempt : attempts) {
            attempt.add(cell, line);
        }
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
        Optional<ExampleValue> number = numbers.ambiguity(conventions);
        if (number.isPresent()) {
            throw SeedColumn.ambiguousNumber(file, name, number.get());
        }
        Optional<ExampleValue> date = dates.ambiguity(conventions);
        if (date.isPresent()) {
            throw SeedColumn.ambiguousDate(file, name, date.get());
        }
        NumberTally asNumbers = numbers.reading(conventions);
        DateSpelling spelling = dates.reading(conventions).spelling;
        Attempt chosen = attempts.stream()
                .filter(attempt -> !numeric || attempt.separator == asNumbers.separator)
                .filter(attempt -> !temporal || attempt.spelling.equals(spelling))
                .findFirst()
                .orElseThrow();
        if (chosen.refusal != null) {
            throw chosen.refusal;
        }
        // DuckDB would round a bare decimal to three places, and Trino to none.
        boolean bareDecimal = type instanceof SqlType.Decimal decimal && decimal.precision() == SqlType.UNBOUNDED;
        return new Decision(new Column(name, bareDecimal ? sized(asNumbers) : type), chosen.converter);
    }

    private SqlType sized(NumberTally tally) {
        return tally.decimalType()
                .orElseThrow(() -> file.refusal(
                        0,
                        "column " + name + " needs more than " + NumberTally.MOST_DIGITS + " digits",
                        "give decimal a precision and scale in column_types, or declare it varchar"));
    }
}
