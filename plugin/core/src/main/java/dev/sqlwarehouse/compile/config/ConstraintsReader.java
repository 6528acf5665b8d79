package dev.sqlwarehouse.compile.config;

import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.manifest.config.Constraint;
import dev.sqlwarehouse.project.ColumnDefinition;
import dev.sqlwarehouse.project.NodeProperties;
import dev.sqlwarehouse.project.schema.Key;
import dev.sqlwarehouse.project.schema.Keys;
import dev.sqlwarehouse.project.schema.Shape;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.sql.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the constraints of a contract. {@code render} gives a YAML value's text, in which the node itself is named {@code own}. */
public record ConstraintsReader(Function<Value.Scalar, String> render, String own) {
    private static final Pattern TABLE_AND_COLUMNS = Pattern.compile("(?s)\\s*(.+?)\\s*\\(([^()]+)\\)\\s*");

    /** A node's constraint names its columns, and a column's does not. */
    public static Shape shape(boolean ofNode) {
        Key columns = Key.texts("columns", "The columns that it binds");
        return new Shape.Either(Stream.of(Constraint.Type.values())
                .<Shape>map(type -> ofNode
                        ? keys(type).and(type == Constraint.Type.CHECK ? columns : columns.required())
                        : keys(type))
                .toList());
    }

    private static Keys keys(Constraint.Type type) {
        Keys common = Keys.of(
                "this constraint",
                Key.of("type", new Shape.Words(List.of(type.toString().toLowerCase(Locale.ROOT)), false), "Its kind")
                        .required(),
                Key.text("name", "Its name in the database"),
                Key.of("warn_unenforced", Shape.Plain.ANYTHING, "Passed over; dbt reads it"),
                Key.of("warn_unsupported", Shape.Plain.ANYTHING, "Passed over; dbt reads it"));
        return switch (type) {
            case CHECK ->
                common.and(
                        Key.text("expression", "SQL that is true of every row").required());
            case FOREIGN_KEY ->
                common.and(
                        Key.text("expression", "dbt's older way to write to and to_columns: TABLE (COLUMNS)"),
                        Key.text("to", "The other table, as ref('NAME')"),
                        Key.texts("to_columns", "Its columns"));
            default -> common;
        };
    }

    List<Constraint> read(NodeProperties node) {
        var problems = new Problems();
        List<String> declared =
                node.columns().stream().map(ColumnDefinition::name).toList();
        List<Constraint> all = new ArrayList<>();
        for (ColumnDefinition column : node.columns()) {
            column.constraints()
                    .forEach(written -> problems.check(() -> all.add(read(written, List.of(column.name())))));
        }
        node.constraints()
                .forEach(written -> problems.check(() -> {
                    written.texts("columns").stream()
                            .filter(name -> declared.stream().noneMatch(name::equalsIgnoreCase))
                            .forEach(name -> problems.add(
                                    written.locationOf("columns"),
                                    "the contract has no column '" + name + "'",
                                    Spelling.suggest(name, declared, "declare it")));
                    all.add(read(written.filter(key -> !key.equals("columns")), written.texts("columns")));
                }));
        all.stream()
                .filter(rule -> rule.type() == Constraint.Type.PRIMARY_KEY)
                .skip(1)
                .forEach(second -> problems.add(
                        second.location(),
                        "a table has one primary key",
                        "for a key of several columns, list them in one of the model's constraints"));
        problems.throwIfAny();
        return all;
    }

    private Constraint read(Mapping written, List<String> columns) {
        if (written.text("type").equals(Optional.of("custom"))) {
            throw written.invalid("type", "add such a constraint in a post_hook");
        }
        Constraint.Type type = written.choice("type", Constraint.Type.class).orElseThrow(() -> written.missing("type"));
        keys(type).check(written);
        if (columns.isEmpty() && type != Constraint.Type.CHECK) {
            throw written.missing("columns");
        }
        return type == Constraint.Type.FOREIGN_KEY
                ? foreignKey(written, columns)
                : new Constraint(
                        written.location(),
                        type,
                        written.text("name"),
                        columns,
                        type == Constraint.Type.CHECK ? text(written, "expression") : "",
                        List.of());
    }

    private Constraint foreignKey(Mapping written, List<String> columns) {
        String table;
        List<String> toColumns;
        if (written.get("expression").isPresent() && written.get("to").isEmpty()) {
            Matcher parts = TABLE_AND_COLUMNS.matcher(text(written, "expression"));
            if (!parts.matches()) {
                throw written.invalid("expression", "write to: ref('NAME') and to_columns: [COLUMN]");
            }
            table = parts.group(1);
            toColumns = SqlScanner.tokens(parts.group(2)).stream()
                    .filter(Token::isName)
                    .map(Token::exactName)
                    .toList();
        } else {
            table = text(written, "to");
            toColumns = written.texts("to_columns");
        }
        if (toColumns.size() != columns.size()) {
            throw new WarehouseException(
                    written.location(),
                    "the foreign key has " + Spelling.count(columns.size(), "column") + ", and refers to "
                            + toColumns.size(),
                    "list as many under to_columns");
        }
        return new Constraint(
                written.location(),
                Constraint.Type.FOREIGN_KEY,
                written.text("name"),
                columns,
                table.equals(own) ? "" : table,
                toColumns);
    }

    private String text(Mapping written, String key) {
        return render.apply(Value.Scalar.ofText(written.locationOf(key), written.requiredText(key)));
    }
}
