package dev.sqlwarehouse.dbt.context;

import static java.util.Objects.requireNonNull;

import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.template.jinja.python.Args;
import dev.sqlwarehouse.template.jinja.python.Py;
import dev.sqlwarehouse.template.jinja.python.PyNumber;
import dev.sqlwarehouse.template.jinja.python.PyObject;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Represents a column as dbt's templates know it. Its {@code dtype} is the engine's own word, which is looked up only if it is used. */
record DbtColumn(Dialect dialect, String name, Supplier<String> dtype, Py size, Py precision, Py scale)
        implements PyObject {
    private static final int USUAL_SIZE = 256;
    private static final Map<String, Pattern> FAMILIES = Map.of(
            "is_string", Pattern.compile("(?i)text|character( varying)?|varchar|char"),
            "is_integer", Pattern.compile("(?i)u?(tiny|small|big|huge)?int(eger|[1248])?|(small|big)?serial[248]?"),
            "is_float", Pattern.compile("(?i)real|float[48]?|double( precision)?"),
            "is_numeric", Pattern.compile("(?i)numeric|decimal"));

    static DbtColumn of(Column column, Dialect dialect, Supplier<String> spelled) {
        // DuckDB's adapter leaves a decimal's sizes in its name.
        boolean keepsSizes = dialect.engine().equals("duckdb");
        boolean sized = column.type() instanceof SqlType.Text || column.type() instanceof SqlType.Decimal;
        return new DbtColumn(
                dialect,
                column.name(),
                () -> sized && !keepsSizes ? spelled.get().replaceFirst("\\(.*", "") : spelled.get(),
                bound(column.type() instanceof SqlType.Text text ? text.length() : SqlType.UNBOUNDED),
                bound(column.type() instanceof SqlType.Decimal decimal ? decimal.precision() : SqlType.UNBOUNDED),
                bound(column.type() instanceof SqlType.Decimal decimal ? decimal.scale() : SqlType.UNBOUNDED));
    }

    private static Py bound(int limit) {
        return limit == SqlType.UNBOUNDED ? Py.none() : Py.of(limit);
    }

    /** Returns what templates call as {@code api.Column}. */
    static Py factory(Dialect dialect) {
        return new PyObject() {
            @Override
            public String type() {
                return "Column";
            }

            @Override
            public Py call(Args args) {
                String dtype = args.text(1, "dtype");
                return new DbtColumn(
                        dialect,
                        args.text(0, "column"),
                        () -> dtype,
                        args.get(2, "char_size").orElse(Py.none()),
                        args.get(3, "numeric_precision").orElse(Py.none()),
                        args.get(4, "numeric_scale").orElse(Py.none()));
            }

            @Override
            public Optional<Py> attribute(String name) {
                return Optional.ofNullable(
                        switch (name) {
                            case "create" ->
                                Py.function(
                                        name,
                                        args -> call(Args.of(
                                                args.required(0, "name"),
                                                translated(args.text(1, "label_or_dtype"), dialect))));
                            case "translate_type" ->
                                Py.function(name, args -> translated(args.text(0, "dtype"), dialect));
                            case "string_type" ->
                                Py.function(name, args -> Py.of(textType(args.whole(0, "size"), dialect)));
                            case "numeric_type" ->
                                Py.function(
                                        name,
                                        args -> Py.of(numericType(
                                                args.text(0, "dtype"),
                                                args.required(1, "precision"),
                                                args.required(2, "scale"))));
                            default -> null;
                        });
            }
        };
    }

    private static Py translated(String label, Dialect dialect) {
        boolean trino = dialect.engine().equals("trino");
        return Py.of(
                label.equalsIgnoreCase("string")
                        ? (trino ? "VARCHAR" : "TEXT")
                        : trino && label.equalsIgnoreCase("float") ? "DOUBLE" : label);
    }

    private static String textType(int size, Dialect dialect) {
        return (dialect.engine().equals("trino") ? "varchar(" : "character varying(") + size + ")";
    }

    private static String numericType(String dtype, Py precision, Py scale) {
        return precision.isGiven() && scale.isGiven() ? dtype + "(" + precision.str() + "," + scale.str() + ")" : dtype;
    }

    private boolean is(String family) {
        return requireNonNull(FAMILIES.get(family)).matcher(dtype.get()).matches();
    }

    private int stringSize() {
        return size.isGiven() ? PyNumber.index(size) : USUAL_SIZE;
    }

    private String dataType() {
        if (is("is_string") && (size.isGiven() || dialect.engine().equals("duckdb"))) {
            return textType(stringSize(), dialect);
        }
        return is("is_numeric") ? numericType(dtype.get(), precision, scale) : dtype.get();
    }

    @Override
    public String type() {
        return "Column";
    }

    @Override
    public String repr() {
        return "<Column " + name + " (" + dataType() + ")>";
    }

    @Override
    public Optional<Py> attribute(String member) {
        return Optional.ofNullable(
                switch (member) {
                    case "name", "column" -> Py.of(name);
                    case "quoted" -> Py.of(dialect.quote(name));
                    case "dtype" -> Py.of(dtype.get());
                    case "data_type", "expanded_data_type" -> Py.of(dataType());
                    case "char_size" -> size;
                    case "numeric_precision" -> precision;
                    case "numeric_scale" -> scale;
                    case "is_string", "is_integer", "is_float", "is_numeric" ->
                        Py.function(member, args -> Py.of(is(member)));
                    case "is_number" ->
                        Py.function(member, args -> Py.of(is("is_integer") || is("is_float") || is("is_numeric")));
                    case "is_struct" ->
                        Py.function(member, args -> Py.of(dtype.get().regionMatches(true, 0, "struct", 0, 6)));
                    case "translate_type", "string_type", "numeric_type" ->
                        factory(dialect).dot(member);
                    case "string_size" -> Py.function(member, args -> Py.of(stringSize()));
                    case "can_expand_to" ->
                        Py.function(
                                member,
                                args -> Py.of(args.required(0, "other_column") instanceof DbtColumn other
                                        && is("is_string")
                                        && other.is("is_string")
                                        && other.stringSize() > stringSize()));
                    case "literal" ->
                        Py.function(
                                member, args -> Py.of(args.required(0, "value").str() + "::" + dataType()));
                    default -> null;
                });
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof DbtColumn column && repr().equals(column.repr());
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }
}
