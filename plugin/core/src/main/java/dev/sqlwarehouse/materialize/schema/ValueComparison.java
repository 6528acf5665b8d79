package dev.sqlwarehouse.materialize.schema;

import dev.sqlwarehouse.analysis.TablesRead;
import dev.sqlwarehouse.analysis.effects.Effect;
import dev.sqlwarehouse.analysis.effects.Effects;
import dev.sqlwarehouse.analysis.tree.KnownFunctions;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.sql.Widening;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Says how {@code audit} and {@code diff} tell whether two values of a column are the same.
 *
 * @param allowsNoise whether floating-point numbers may be sums, whose last digits vary; otherwise only their rounding may
 *     differ
 */
public record ValueComparison(Dialect dialect, SqlType one, SqlType other, boolean allowsNoise) {
    private static final int DIGITS_OF_A_DOUBLE = 15;
    private static final Set<String> IN_ANY_ORDER = Set.of(
            "count",
            "min",
            "max",
            "row_number",
            "rank",
            "dense_rank",
            "lag",
            "lead",
            "first_value",
            "last_value",
            "bool_and",
            "bool_or");

    /**
     * Returns whether a node, or one above it, may add up floating-point numbers. The last digits of such a sum depend on the
     * order of its rows.
     */
    public static boolean mayHaveNoise(Manifest manifest, Node node) {
        return manifest.dag().withAncestors(List.of(node.id()), Integer.MAX_VALUE).stream()
                .flatMap(id -> manifest.node(id).queries().stream())
                .anyMatch(query -> query.provisional()
                        || Effects.of(query.text()).has(Effect.Kind.UNKNOWN)
                        || TablesRead.objectNames(query.text()).stream()
                                .anyMatch(name -> KnownFunctions.isAggregate(name) && !IN_ANY_ORDER.contains(name)));
    }

    /** Returns the type in which both sides keep all their digits. */
    public SqlType type() {
        if (meetsFloat()) {
            return outgrowsDouble(one) || outgrowsDouble(other) ? SqlType.TEXT : SqlType.DOUBLE;
        }
        return Widening.common(one, other, dialect.widestDecimal())
                .filter(type -> !(type instanceof SqlType.Other) && !(type instanceof SqlType.Text))
                .orElse(SqlType.TEXT);
    }

    private boolean meetsFloat() {
        return Widening.isNumber(one)
                && Widening.isNumber(other)
                && (one instanceof SqlType.Floating || other instanceof SqlType.Floating);
    }

    private static boolean outgrowsDouble(SqlType type) {
        return (type instanceof SqlType.Whole whole && whole.digits() > DIGITS_OF_A_DOUBLE)
                || (type instanceof SqlType.Decimal decimal && decimal.precision() > DIGITS_OF_A_DOUBLE);
    }

    /** Returns either side's column as that type. */
    public String converted(Column column) {
        String value = dialect.name(column);
        if (!type().equals(SqlType.TEXT)) {
            return dialect.convert(value, column.type(), type());
        }
        if (!meetsFloat()) {
            return dialect.comparableText(column);
        }
        String asDouble = dialect.cast(dialect.cast(value, SqlType.DOUBLE), SqlType.TEXT);
        if (!outgrowsDouble(column.type())) {
            return asDouble;
        }
        // A number that a double would round keeps its own digits, and so differs from any double.
        String survives = column.type() instanceof SqlType.Decimal decimal
                ? "case when abs(%s) < 1e%s then %s = %1$s end"
                        .formatted(
                                value,
                                Math.min(
                                        DIGITS_OF_A_DOUBLE,
                                        decimal.scale() == SqlType.UNBOUNDED
                                                ? DIGITS_OF_A_DOUBLE
                                                : dialect.widestDecimal() - decimal.scale() - 1),
                                dialect.cast(
                                        asDouble,
                                        decimal.scale() == SqlType.UNBOUNDED
                                                ? decimal
                                                : new SqlType.Decimal(dialect.widestDecimal(), decimal.scale())))
                : value + " between -9007199254740992 and 9007199254740992";
        return "case when " + survives + " then " + asDouble + " else " + dialect.cast(value, SqlType.TEXT) + " end";
    }

    /** Returns whether equal values may be spelled differently, so that rows cannot be matched by this column. */
    public boolean isApproximate() {
        return type() instanceof SqlType.Floating;
    }

    /**
     * Returns a condition that holds where two converted values differ. A sum that should be zero is only near it, and whole
     * numbers add up exactly.
     */
    public String differs(String left, String right) {
        String exact = left + " is distinct from " + right;
        if (!isApproximate()) {
            return exact;
        }
        boolean single = Stream.of(one, other).anyMatch(new SqlType.Floating(32)::equals);
        return """
            (%1$s and not coalesce(case
                when abs(%2$s) < %6$s or abs(%3$s) < %6$s then abs(%2$s) < %6$s and abs(%3$s) < %6$s
                when %2$s = floor(%2$s) and %3$s = floor(%3$s) and abs(%2$s) < %5$s then false
                else abs(%2$s / 2 - %3$s / 2) <= %4$s / 2 * least(abs(%2$s), abs(%3$s)) and abs(%2$s / 2 - %3$s / 2) < 1e308 end, false))""".formatted(
                        exact,
                        left,
                        right,
                        !allowsNoise ? "1e-15" : single ? "1e-6" : "1e-11",
                        !allowsNoise ? "1e308" : single ? "16777216" : "1e14",
                        allowsNoise ? "1e-12" : "1e-280");
    }
}
