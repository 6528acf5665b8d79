package dev.sqlwarehouse.analysis;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.analysis.algebra.InputSizes;
import dev.sqlwarehouse.analysis.algebra.Operator;
import dev.sqlwarehouse.analysis.binding.Environment;
import dev.sqlwarehouse.analysis.tree.Block;
import dev.sqlwarehouse.analysis.tree.Expr;
import dev.sqlwarehouse.analysis.tree.QueryParser;
import dev.sqlwarehouse.analysis.tree.Syntax;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.sql.Token;
import dev.sqlwarehouse.testing.MemoryProject;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Stands in for a database in which every value is a bigint: {@code events} is large, and {@code shops} is small. */
public final class PaperWarehouse implements Environment {
    private static final Map<String, List<String>> TABLES =
            Map.of("events", List.of("id", "shop", "day", "amount"), "shops", List.of("shop", "town"));

    /** Returns the sizes of the two inputs, of which these are compared and the others bring their own delta. */
    public static InputSizes sizes(String... compared) {
        return new InputSizes(Map.of("events", 1_000_000L, "shops", 20_000L), Set.of(compared), 100_000);
    }

    @Override
    public Dialect dialect() {
        return MemoryProject.DIALECT;
    }

    @Override
    public List<Column> describe(String query) {
        return bigints(names(QueryParser.parse(query)));
    }

    private static List<String> names(Syntax piece) {
        if (piece instanceof Block.Select select) {
            return select.items().stream()
                    .flatMap(item -> item.value() instanceof Expr.Star
                            ? names(select.from().orElseThrow()).stream()
                            : Stream.of(item.name().map(Token::exactName).orElse("value")))
                    .toList();
        }
        return names(
                piece instanceof Block.With with ? with.body() : piece.parts().get(0));
    }

    private static List<Column> bigints(List<String> names) {
        return names.stream().map(name -> new Column(name, SqlType.BIGINT)).toList();
    }

    @Override
    public Optional<String> inputNamed(Relation name) {
        return Optional.of(name.name()).filter(TABLES::containsKey);
    }

    @Override
    public List<Column> columnsOf(String inputId) {
        return bigints(TABLES.get(inputId));
    }

    @Override
    public Optional<Sql> definitionOf(String inputId) {
        return Optional.empty();
    }

    @Override
    public boolean isUsersFunction(String name) {
        return false;
    }

    @Override
    public boolean isPureFunction(String name) {
        return false;
    }

    @Override
    public Optional<String> looselyCollated(String inputId, Predicate<String> used) {
        return Optional.empty();
    }

    /** Prints an operator and those beneath it, without the projections between them. */
    public static String shape(Operator operator) {
        String children =
                operator.children().stream().map(PaperWarehouse::shape).collect(joining(" "));
        if (operator instanceof Operator.Scan scan) {
            return scan.inputId();
        }
        String name = operator instanceof Operator.Join join
                ? join.kind().name()
                : operator.getClass().getSimpleName();
        return operator instanceof Operator.Project ? children : name + "(" + children + ")";
    }
}
