package dev.sqlwarehouse.compile.config;

import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.manifest.config.Constraint;
import dev.sqlwarehouse.project.ColumnDefinition;
import dev.sqlwarehouse.project.NodeProperties;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.sql.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the constraints of a contract. {@code render} gives a YAML value's text, in which the node itself is named {@code own}. */
public record ConstraintsReader(Function<Value.Scalar, String> render, String own) {
    private static final Pattern TABLE_AND_COLUMNS = Pattern.compile("(?s)\\s*(.+?)\\s*\\(([^()]+)\\)\\s*");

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
        List<String> keys = new ArrayList<>(List.of("type", "name", "warn_unenforced", "warn_unsupported"));
        keys.addAll(
                switch (type) {
                    case CHECK -> List.of("expression");
                    case FOREIGN_KEY -> List.of("expression", "to", "to_columns");
                    default -> List.of();
                });
        written.allowOnly("this constraint", keys);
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
