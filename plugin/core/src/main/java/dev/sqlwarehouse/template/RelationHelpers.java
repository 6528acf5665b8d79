package dev.sqlwarehouse.template;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.sql.SqlText;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.sql.Token;
import dev.sqlwarehouse.sql.Widening;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Provides the {@code sql.*} helpers that spell out a relation's columns. Where those are not known, they write {@code *}. */
record RelationHelpers(Dialect dialect) {
    private static final String UNION_ALL = "\nunion all\n";

    /** Holds a column of a union, and where each relation has it. */
    private record United(Column column, String firstIn, Map<Integer, Column> byRelation) {}

    String star(Call call) {
        String qualifier =
                call.named().text("relation_alias").map(alias -> alias + ".").orElse("");
        List<Column> all = call.warehouse().columns(call.text(0));
        List<Column> kept = without(all, call.named().texts("except"));
        return all.isEmpty() ? qualifier + "*" : kept.isEmpty() ? SqlOutput.NO_COLUMNS : dialect.names(qualifier, kept);
    }

    String union(Call call) {
        List<String> relations = call.value(0).asList().stream()
                .map(item -> item.asText("relations"))
                .toList();
        if (relations.isEmpty() && !call.lacksAnswers()) {
            throw call.misuse("got no relation");
        }
        List<United> united = new ArrayList<>();
        for (int index = 0; index < relations.size(); index++) {
            unite(
                    united,
                    index,
                    call.warehouse().tableName(relations.get(index)),
                    call.warehouse().columns(relations.get(index)));
        }
        if (call.has(1) && united.stream().anyMatch(own -> own.column().name().equalsIgnoreCase(call.text(1)))) {
            throw call.misuse("would have two columns named '" + call.text(1) + "'");
        }
        return IntStream.range(0, relations.size())
                .mapToObj(index -> "select "
                        + (call.has(1)
                                ? labelled(labelOf(relations.get(index), relations, call.warehouse()), call.text(1))
                                        + ", "
                                : "")
                        + (united.isEmpty()
                                ? "*"
                                : united.stream()
                                        .map(column -> valueIn(index, column))
                                        .collect(joining(", ")))
                        + "\nfrom " + relations.get(index))
                .collect(joining(UNION_ALL));
    }

    /** Returns the table's name, with its schema where another of the relations has that name too. */
    private static String labelOf(String relation, List<String> all, WarehouseAccess warehouse) {
        String name = warehouse.tableName(relation);
        return all.stream()
                        .anyMatch(other -> !other.equals(relation)
                                && warehouse.tableName(other).equals(name))
                ? SqlScanner.tokens(relation).stream()
                        .filter(Token::isName)
                        .map(Token::exactName)
                        .collect(joining("."))
                : name;
    }

    private void unite(List<United> united, int relation, String name, List<Column> columns) {
        for (Column column : columns) {
            // PostgreSQL lets a table have names that differ only in case.
            List<Column> open = united.stream()
                    .map(United::column)
                    .filter(known -> Column.find(columns, known.name()).equals(Optional.of(column)))
                    .toList();
            Optional<United> match = Column.find(open, column.name())
                    .flatMap(found -> united.stream()
                            .filter(known -> known.column().equals(found))
                            .findFirst());
            if (match.isEmpty()) {
                united.add(new United(column, name, new HashMap<>(Map.of(relation, column))));
            } else {
                United known = match.get();
                known.byRelation().put(relation, column);
                united.set(
                        united.indexOf(known),
                        new United(
                                new Column(known.column().name(), common(known, column, name)),
                                known.firstIn(),
                                known.byRelation()));
            }
        }
    }

    private SqlType common(United known, Column column, String relation) {
        SqlType earlier = known.column().type();
        return Widening.common(earlier, column.type(), dialect.widestDecimal())
                .or(() -> Optional.of(SqlType.TEXT)
                        .filter(text -> earlier instanceof SqlType.Text || column.type() instanceof SqlType.Text))
                .orElseThrow(() -> new WarehouseException(
                        "sql.union finds no type that keeps every value of '%s', which is %s in %s and %s in %s"
                                .formatted(
                                        column.name(),
                                        earlier.standardName(),
                                        known.firstIn(),
                                        column.type().standardName(),
                                        relation),
                        "cast it in a model before this one"));
    }

    private String valueIn(int relation, United united) {
        Column own = united.byRelation().get(relation);
        SqlType type = united.column().type();
        String name = dialect.name(united.column());
        String value = own == null ? dialect.cast("null", type) : dialect.convert(dialect.name(own), own.type(), type);
        return value.equals(name) ? name : value + " as " + name;
    }

    String unpivot(Call call) {
        Mapping arguments = call.named();
        String relation = call.text(0);
        List<Column> all = call.warehouse().columns(relation);
        if (all.isEmpty()) {
            return "select * from " + relation;
        }
        List<Column> kept = arguments.texts("exclude").stream()
                .map(name -> Column.find(all, name)
                        .orElseThrow(() -> new WarehouseException(
                                "sql.unpivot is to keep the column '" + name + "', which "
                                        + call.warehouse().tableName(relation) + " lacks",
                                Spelling.suggest(name, Column.names(all), "take it out of exclude"))))
                .toList();
        List<Column> turned = without(without(all, Column.names(kept)), arguments.texts("remove"));
        if (turned.isEmpty()) {
            throw call.misuse("has no column left to turn into rows");
        }
        String type = arguments.text("cast_to").orElse(dialect.type(SqlType.TEXT));
        return turned.stream()
                .map(column -> "select " + (kept.isEmpty() ? "" : dialect.names("", kept) + ", ")
                        + labelled(column.name(), arguments.text("field_name").orElse("field_name")) + ", "
                        + cast(column, type) + " as "
                        + dialect.quote(arguments.text("value_name").orElse("value"))
                        + "\nfrom " + relation)
                .collect(joining(UNION_ALL));
    }

    private String cast(Column column, String type) {
        return SqlType.parse(type).equals(SqlType.TEXT)
                ? dialect.functions().text(dialect.name(column))
                : "cast(" + dialect.name(column) + " as " + type + ")";
    }

    private String labelled(String text, String column) {
        return dialect.cast(SqlText.literal(text), SqlType.TEXT) + " as " + dialect.quote(column);
    }

    private static List<Column> without(List<Column> columns, List<String> names) {
        List<Column> left = new ArrayList<>(columns);
        names.forEach(name -> Column.find(columns, name).ifPresent(left::remove));
        return left;
    }
}
