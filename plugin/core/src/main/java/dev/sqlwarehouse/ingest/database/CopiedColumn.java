package dev.sqlwarehouse.ingest.database;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.ingest.values.Cells;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.CommonType;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.sql.Widening;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Pairs an application's column with its copy. {@code conversion} refuses any value that the copy would round, cut or misread. */
public record CopiedColumn(RemoteColumn remote, Column column, Optional<UnaryOperator<String>> conversion) {
    /** A decimal without a size gets this scale on an engine that needs one. */
    private static final int USUAL_SCALE = 9;

    private static final Pattern TIME = Pattern.compile("([01]\\d|2[0-3]):\\d\\d:\\d\\d(\\.\\d{1,6}0*)?");

    /** {@code place} is where the column is declared, or else the pipe. */
    public static CopiedColumn of(RemoteColumn remote, Optional<SqlType> declared, Dialect dialect, Location place) {
        Optional<SqlType> own = remote.postgresType().filter(type -> dialect.hasPostgresTypes());
        Optional<SqlType> natural = own.or(() -> remote.type().map(type -> storedAs(type, dialect)));
        SqlType type = declared.map(wanted -> declaredAs(remote, natural, wanted, dialect, place))
                .or(() -> natural)
                .orElseThrow(
                        () -> new WarehouseException(
                                place,
                                "the column " + remote.name() + " is " + remote.typeName()
                                        + ", which no type here is known to keep",
                                "declare the columns to copy in the source's table, with data_type: varchar for this one or without it"));
        var column = new Column(remote.copyName(), type);
        if (CommonType.BINARY.is(type)) {
            return new CopiedColumn(remote, column, Optional.of(dialect::binaryCell));
        }
        boolean padded = remote.postgresType()
                .map(SqlType::standardName)
                .orElse(remote.typeName())
                .matches("(?i)(n?char|character|bpchar)(\\(\\d+\\))?");
        if (padded && type.equals(SqlType.TEXT)) {
            // The padding counts for nothing where the value comes from, but here it would make 'ab' differ from
            // itself.
            return new CopiedColumn(remote, column, Optional.of(value -> value.replaceFirst(" +$", "")));
        }
        Optional<Predicate<String>> fits =
                own.equals(Optional.of(type)) || (remote.postgresType().isPresent() && type.equals(SqlType.TEXT))
                        ? Optional.empty()
                        : check(type, dialect);
        return new CopiedColumn(remote, column, fits.map(test -> value -> {
            if (!test.test(value)) {
                throw new WarehouseException(
                        place,
                        Cells.show(value) + " in the column " + remote.name() + " cannot be kept as "
                                + type.standardName() + "; the copy is as it was",
                        type instanceof SqlType.Text text && text.length() == SqlType.UNBOUNDED
                                ? "remove the NUL from it, or declare the columns to copy without this one"
                                : "declare the columns to copy in the source's table, and give this one a data_type that holds it, such as varchar");
            }
            return value;
        }));
    }

    private static SqlType storedAs(SqlType type, Dialect dialect) {
        if (type instanceof SqlType.Decimal decimal
                && decimal.precision() > dialect.widestDecimal()
                && !dialect.hasPostgresTypes()) {
            return new SqlType.Decimal(
                    dialect.widestDecimal(),
                    decimal.scale() == SqlType.UNBOUNDED
                            ? USUAL_SCALE
                            : Math.min(decimal.scale(), dialect.widestDecimal() - USUAL_SCALE));
        }
        return CommonType.of(type).map(dialect::typeFor).orElse(type);
    }

    /** A declared type may be wider, text, or any size of an exact number, since each value is checked. */
    private static SqlType declaredAs(
            RemoteColumn remote, Optional<SqlType> natural, SqlType wanted, Dialect dialect, Location place) {
        SqlType known = remote.type().orElse(SqlType.TEXT);
        if (natural.isPresent()
                && (wanted.equals(known)
                        || wanted.standardName().equalsIgnoreCase(remote.typeName())
                        || (CommonType.of(known).isPresent()
                                && CommonType.of(known).equals(CommonType.of(wanted))))
                && !wanted.equals(SqlType.TEXT)) {
            return natural.get();
        }
        boolean keeps = wanted instanceof SqlType.Text
                || (isExact(known) && isExact(wanted))
                || (known instanceof SqlType.Timestamp time
                        ? wanted instanceof SqlType.Timestamp other && time.zoned() == other.zoned()
                        : wanted instanceof SqlType.Floating floating
                                && known instanceof SqlType.Whole whole
                                && whole.bits() < floating.bits());
        if (!keeps) {
            throw new WarehouseException(
                    place,
                    "the column " + remote.name() + " is " + remote.typeName() + " in the application's table, and as "
                            + wanted.standardName() + " its values could change",
                    "remove its data_type, and cast it in a model");
        }
        return storedAs(wanted, dialect);
    }

    private static boolean isExact(SqlType type) {
        return type instanceof SqlType.Whole || type instanceof SqlType.Decimal;
    }

    private static Optional<Predicate<String>> check(SqlType type, Dialect dialect) {
        if (type instanceof SqlType.Decimal decimal) {
            return Optional.of(value -> fits(value, decimal.precision() - decimal.scale(), decimal.scale()));
        }
        if (type instanceof SqlType.Whole) {
            // The engine refuses one that is out of range, but would round a fraction.
            return Optional.of(value -> value.indexOf('.') < 0 && Cells.isDigit(value.charAt(value.length() - 1)));
        }
        if (type instanceof SqlType.Text text) {
            return Optional.of(value -> value.indexOf(0) < 0
                    && (value.length() <= text.length() || value.codePointCount(0, value.length()) <= text.length()));
        }
        if (Widening.isTemporal(type)) {
            int digits = type instanceof SqlType.Timestamp timestamp ? timestamp.precision() : 0;
            return Optional.of(value -> value.endsWith("infinity")
                    ? dialect.hasInfiniteTimes()
                    : isOrdinaryDate(value) && fractionDigits(value) <= digits);
        }
        return CommonType.TIME.is(type) ? Optional.of(TIME.asMatchPredicate()) : Optional.empty();
    }

    /** A decimal without a size has {@code whole} 0, and takes any number. */
    private static boolean fits(String number, int whole, int scale) {
        if (!Cells.isDigit(number.charAt(number.length() - 1))) {
            return false;
        }
        int start = number.charAt(0) == '-' ? 1 : 0;
        int point = number.indexOf('.');
        int wholeDigits = number.charAt(start) == '0' ? 0 : (point < 0 ? number.length() : point) - start;
        return scale == SqlType.UNBOUNDED || (wholeDigits <= whole && fractionDigits(number) <= scale);
    }

    /** Counts the digits after the point, without the zeros that end them. */
    private static int fractionDigits(String value) {
        int point = value.indexOf('.');
        int digits = 0;
        for (int at = point + 1; point >= 0 && at < value.length() && Cells.isDigit(value.charAt(at)); at++) {
            digits = value.charAt(at) == '0' ? digits : at - point;
        }
        return digits;
    }

    /** Engines differ on years before 1 and after 9999, and none has MariaDB's month or day 0. */
    private static boolean isOrdinaryDate(String value) {
        return value.indexOf('-') == 4
                && !value.startsWith("0000")
                && !value.startsWith("00", 5)
                && !value.startsWith("00", 8)
                && !value.endsWith("BC");
    }

    public @Nullable String convert(@Nullable String cell) {
        return cell == null || conversion.isEmpty() ? cell : conversion.get().apply(cell);
    }
}
