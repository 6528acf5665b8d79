package dev.sqlwarehouse.ingest.seed;

import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.ingest.csv.ColumnNames;
import dev.sqlwarehouse.ingest.csv.CsvFile;
import dev.sqlwarehouse.ingest.csv.CsvRow;
import dev.sqlwarehouse.ingest.csv.CsvRows;
import dev.sqlwarehouse.project.CsvOptions;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.ResolverStyle;
import java.time.temporal.TemporalQuery;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads a seed as dbt does: the first line is the header, every other is a row, and a column takes the first type that fits it all. */
record DbtSeedReader(CsvFile file, CsvOptions.LikeDbt manner) {
    private static final Pattern DECORATION =
            Pattern.compile("^[%\\p{Sc}]+|[%\\p{Sc}]+$|(?<=^-)\\p{Sc}|,|(?<=\\d)_(?=\\d)");
    private static final Pattern NUMBER = Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d{1,3})?");
    private static final DateTimeFormatter DAY = strict("uuuu-M-d");
    private static final DateTimeFormatter SECOND = strict("uuuu-M-d H:m:s");
    private static final DateTimeFormatter ISO = strict(
                    "uuuu-MM-dd'T'HH[:mm[:ss[.SSSSSSSSS][.SSSSSS][.SSSSS][.SSSS][.SSS][.SS][.S]]][XXX][X]")
            .withZone(ZoneOffset.UTC);
    private static final DateTimeFormatter MICROSECOND = strict("uuuu-MM-dd HH:mm:ss.SSSSSS");

    /** Lists the types in the order in which they are tried. dbt fails on a whole number too large for an integer, where this widens. */
    private enum Guess {
        INTEGER,
        BIGINT,
        DOUBLE,
        DATE,
        TIMESTAMP,
        ISO_TIMESTAMP,
        BOOLEAN,
        TEXT;

        SqlType type() {
            return switch (this) {
                case INTEGER -> SqlType.INTEGER;
                case BIGINT -> SqlType.BIGINT;
                case DOUBLE -> SqlType.DOUBLE;
                case DATE -> SqlType.DATE;
                case TIMESTAMP, ISO_TIMESTAMP -> SqlType.TIMESTAMP;
                case BOOLEAN -> SqlType.BOOLEAN;
                case TEXT -> SqlType.TEXT;
            };
        }

        /** Returns the cell as engines read this type, if it fits. */
        Optional<String> convert(String cell) {
            String text = cell.strip();
            return switch (this) {
                case INTEGER, BIGINT ->
                    number(text)
                            .filter(number -> number.stripTrailingZeros().scale() <= 0)
                            .map(BigDecimal::toBigInteger)
                            .filter(whole -> whole.bitLength() < (this == INTEGER ? Integer.SIZE : Long.SIZE))
                            .map(BigInteger::toString);
                case DOUBLE ->
                    text.equalsIgnoreCase("nan")
                            ? Optional.of("NaN")
                            : number(text).map(BigDecimal::toString);
                case DATE -> parsed(text, DAY, LocalDate::from).map(LocalDate::toString);
                case TIMESTAMP -> parsed(text, SECOND, LocalDateTime::from).map(MICROSECOND::format);
                case ISO_TIMESTAMP ->
                    parsed(text, ISO, Instant::from)
                            .map(instant -> MICROSECOND.format(instant.atOffset(ZoneOffset.UTC)));
                case BOOLEAN ->
                    Optional.of(text.toLowerCase(Locale.ROOT))
                            .filter(word -> word.equals("true") || word.equals("false"));
                case TEXT -> Optional.of(cell);
            };
        }
    }

    private static DateTimeFormatter strict(String pattern) {
        return DateTimeFormatter.ofPattern(pattern, Locale.ROOT).withResolverStyle(ResolverStyle.STRICT);
    }

    private static Optional<BigDecimal> number(String text) {
        return Optional.of(DECORATION.matcher(text).replaceAll(""))
                .filter(NUMBER.asMatchPredicate())
                .map(BigDecimal::new);
    }

    private static <T> Optional<T> parsed(String text, DateTimeFormatter format, TemporalQuery<T> query) {
        try {
            return Optional.of(format.parse(text, query));
        } catch (DateTimeException misfit) {
            return Optional.empty();
        }
    }

    SeedTable read() {
        file.refuseOtherFormats();
        List<String> notes = new ArrayList<>();
        List<String> names;
        try (CsvRows rows = open()) {
            names = ColumnNames.of(
                    Optional.ofNullable(rows.next())
                            .orElseThrow(() -> file.refusal(0, "the file is empty", "add a header")),
                    notes::add);
        }
        Map<String, String> declared = file.options().columnTypes();
        List<EnumSet<Guess>> open = names.stream()
                .map(name -> declared.containsKey(name) ? EnumSet.of(Guess.TEXT) : EnumSet.allOf(Guess.class))
                .toList();
        long count = eachRow(
                names.size(),
                row -> IntStream.range(0, names.size())
                        .forEach(position -> cell(row, position)
                                .ifPresent(cell -> open.get(position)
                                        .removeIf(guess -> guess.convert(cell).isEmpty()))));
        List<Guess> chosen =
                open.stream().map(guesses -> guesses.iterator().next()).toList();
        List<Column> columns = IntStream.range(0, names.size())
                .mapToObj(position -> {
                    String name = names.get(position);
                    return new Column(
                            stored(name),
                            Optional.ofNullable(declared.get(name))
                                    .map(SqlType::parse)
                                    .orElse(chosen.get(position).type()));
                })
                .toList();
        return new SeedTable(
                columns,
                count,
                consumer -> {
                    if (eachRow(names.size(), row -> consumer.accept(converted(row, chosen, columns))) != count) {
                        throw changed();
                    }
                },
                notes);
    }

    /** dbt pastes the header into SQL, so the engine folds it, takes its quotes off, and cuts it. */
    private String stored(String header) {
        String name = manner.quotesNames()
                ? header
                : header.matches("\".+\"")
                        ? header.substring(1, header.length() - 1)
                        : manner.readByDuckDb() ? header : header.toLowerCase(Locale.ROOT);
        while (name.getBytes(StandardCharsets.UTF_8).length > manner.longestName()) {
            name = name.substring(0, name.offsetByCodePoints(name.length(), -1));
        }
        return name;
    }

    private List<@Nullable String> converted(CsvRow row, List<Guess> chosen, List<Column> columns) {
        List<@Nullable String> cells = new ArrayList<>();
        for (Guess guess : chosen) {
            String written = row.field(cells.size());
            boolean keepsSpaces = manner.readByDuckDb()
                    && columns.get(cells.size()).type() instanceof SqlType.Text
                    && written != null
                    && !written.isEmpty()
                    && written.isBlank();
            cells.add(
                    keepsSpaces
                            ? written
                            : cell(row, cells.size())
                                    .map(cell -> guess.convert(cell).orElseThrow(this::changed))
                                    .orElse(null));
        }
        return cells;
    }

    private static Optional<String> cell(CsvRow row, int position) {
        return Optional.ofNullable(row.field(position))
                .filter(cell -> !cell.isBlank() && !cell.strip().equalsIgnoreCase("null"));
    }

    private long eachRow(int width, Consumer<CsvRow> work) {
        long count = 0;
        try (CsvRows rows = open()) {
            rows.next();
            rows.includeBlankRows();
            for (CsvRow row = rows.next(); row != null; row = rows.next()) {
                if (row.size() > width) {
                    throw file.refusal(
                            row.line(),
                            "the row has " + Spelling.count(row.size(), "value") + ", and the header " + width,
                            "put a value that holds the delimiter in quotes");
                }
                if (!manner.readByDuckDb() || width == 1 || row.size() > 1 || !row.isBlank()) {
                    work.accept(row);
                    count++;
                }
            }
        }
        return count;
    }

    private CsvRows open() {
        return new CsvRows(file, file.options().delimiter().orElse(','), false);
    }

    private WarehouseException changed() {
        return file.refusal(0, "the file changed while it was being loaded", "run again once it has been saved");
    }
}
