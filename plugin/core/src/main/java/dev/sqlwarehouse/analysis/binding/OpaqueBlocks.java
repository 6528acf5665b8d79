package dev.sqlwarehouse.analysis.binding;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.analysis.algebra.Clock;
import dev.sqlwarehouse.analysis.algebra.InputSizes;
import dev.sqlwarehouse.analysis.algebra.Obstacle;
import dev.sqlwarehouse.analysis.algebra.Operator;
import dev.sqlwarehouse.analysis.algebra.Slot;
import dev.sqlwarehouse.analysis.tree.Block;
import dev.sqlwarehouse.analysis.tree.From;
import dev.sqlwarehouse.analysis.tree.Span;
import dev.sqlwarehouse.analysis.tree.Syntax;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.sql.Token;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Makes the operators for blocks that run as the user wrote them. What they read through CTEs and subqueries is still bound. */
public final class OpaqueBlocks {
    private static final String MARK = "\u0000";

    private final Binder binder;
    private final List<String> around = new ArrayList<>();
    private final List<Operator> children = new ArrayList<>();
    private final List<Span> replaced = new ArrayList<>();
    private final StringBuilder text = new StringBuilder();

    OpaqueBlocks(Binder binder) {
        this.binder = binder;
    }

    /** Returns a whole query as one operator, which depends on no more than {@code dependencies} says. */
    public static Operator whole(Sql query, List<Column> columns, Dependencies dependencies, Obstacle obstacle) {
        List<Slot> outputs = IntStream.range(0, columns.size())
                .mapToObj(index -> new Slot(
                        index + 1, columns.get(index).type(), columns.get(index).name()))
                .toList();
        return new Operator.Opaque(
                outputs,
                List.of(query.text()),
                List.of(),
                dependencies.inputs(),
                dependencies.clocks(),
                obstacle,
                dependencies.volatility(),
                Optional.empty());
    }

    static Operator whole(Sql query, List<Column> columns, OperatorFactory operators, Obstacle obstacle) {
        return whole(query, columns, Dependencies.of(query, operators.environment()), obstacle);
    }

    /**
     * Returns a whole query as one operator that splits by a column, as the user has promised. The result is empty if no input
     * has a column of that name.
     */
    public static Optional<Operator> promised(
            Sql query, List<Column> columns, Column key, Environment environment, InputSizes sizes) {
        var operators = new OperatorFactory(environment, sizes);
        List<Slot> outputs = operators.slots(columns);
        Slot own = outputs.get(columns.indexOf(key));
        Map<String, String> marks = new HashMap<>();
        query.tablesRead().stream()
                .filter(id -> query.referents().stream()
                        .anyMatch(one -> one.id().equals(id)
                                && environment.inputNamed(one.relation()).isPresent()))
                .forEach(id -> marks.put(id, "(" + MARK + id + MARK + ")"));
        List<String> pieces = List.of(query.fill(marks).split(MARK, -1));
        List<String> around = new ArrayList<>();
        List<Operator> children = new ArrayList<>();
        for (int index = 0; index < pieces.size(); index++) {
            if (index % 2 == 0) {
                around.add(pieces.get(index));
            } else {
                children.add(operators.renamed(operators.input(pieces.get(index)), List.of()));
            }
        }
        Set<Slot> keyed = children.stream()
                .flatMap(child -> child.outputs().stream())
                .filter(slot -> slot.label().equalsIgnoreCase(key.name()) && operators.areComparable(slot, own))
                .collect(toSet());
        var obstacle = new Obstacle(Location.NONE, "an input lacks its refresh_key", "");
        return keyed.isEmpty()
                ? Optional.empty()
                : Optional.of(new Operator.Opaque(
                        outputs,
                        around,
                        children,
                        Set.of(),
                        Dependencies.of(query, environment).clocks(),
                        obstacle,
                        Optional.empty(),
                        Optional.of(new Operator.Promise(own, keyed))));
    }

    /** With {@code opensSubqueries}, the queries in its FROM clause become children too. */
    Operator of(Block block, Obstacle obstacle, boolean opensSubqueries) {
        List<Column> columns = columnsOf(block, opensSubqueries);
        Dependencies dependencies = Dependencies.of(
                binder.sql(), block, binder.ctes().keySet(), binder.operators().environment());
        Set<String> reads = new LinkedHashSet<>();
        Set<Clock> clocks = new LinkedHashSet<>();
        Optional<Obstacle> volatility = Optional.empty();
        for (Dependencies part : replaced.isEmpty() ? List.of(dependencies) : dependenciesAroundChildren(block)) {
            reads.addAll(part.inputs());
            clocks.addAll(part.clocks());
            volatility = volatility.or(part::volatility);
        }
        return new Operator.Opaque(
                binder.operators().slots(columns),
                around,
                children,
                reads,
                clocks,
                volatility.orElse(obstacle),
                volatility,
                Optional.empty());
    }

    private List<Dependencies> dependenciesAroundChildren(Syntax piece) {
        if (replaced.contains(piece.span())) {
            return List.of();
        }
        boolean holdsChild = replaced.stream()
                .anyMatch(span -> span.start() >= piece.span().start()
                        && span.end() <= piece.span().end());
        return holdsChild
                ? piece.parts().stream()
                        .flatMap(part -> dependenciesAroundChildren(part).stream())
                        .toList()
                : List.of(Dependencies.of(
                        binder.sql(),
                        piece,
                        binder.ctes().keySet(),
                        binder.operators().environment()));
    }

    /** Returns the columns that the engine gives a block. */
    List<Column> columnsOf(Block block, boolean opensSubqueries) {
        String sql = binder.sql().text();
        Dialect dialect = binder.operators().environment().dialect();
        // A CTE that only shares its name with a column is defined in vain, which does no harm.
        Map<String, Token> named = new LinkedHashMap<>();
        SqlScanner.tokens(block.span().in(sql)).stream()
                .filter(token -> token.isName()
                        && binder.ctes().containsKey(binder.names().of(token)))
                .forEach(token -> named.putIfAbsent(binder.names().of(token), token));
        for (Token name : named.values()) {
            text.append(children.isEmpty() ? "with " : ", ")
                    .append(dialect.quote(name.exactName()))
                    .append(" as (");
            add(requireNonNull(binder.ctes().get(binder.names().of(name))));
            text.append(")");
        }
        text.append(named.isEmpty() ? "" : " select * from (\n");
        int copied = block.span().start();
        for (Block nested : opensSubqueries ? subqueriesOf(block) : List.<Block>of()) {
            text.append(sql, copied, nested.span().start());
            add(binder.block(nested));
            replaced.add(nested.span());
            copied = nested.span().end();
        }
        around.add(text.append(sql, copied, block.span().end())
                .append(named.isEmpty() ? "" : "\n) as q")
                .toString());
        var whole = new StringBuilder(around.get(0));
        for (int index = 0; index < children.size(); index++) {
            whole.append(binder.operators().noRows(namedColumns(children.get(index))))
                    .append(around.get(index + 1));
        }
        return binder.operators().environment().describe(whole.toString());
    }

    private void add(Operator child) {
        around.add(text.toString());
        text.setLength(0);
        children.add(child);
    }

    /** Returns a child's columns as an opaque block sees them. */
    public static List<Column> namedColumns(Operator child) {
        return child.outputs().stream()
                .map(slot -> new Column(slot.label().isEmpty() ? "_" + slot.name() : slot.label(), slot.type()))
                .toList();
    }

    /** Returns the subqueries of its FROM clause that cannot name outer columns or the block's own CTEs. */
    private static List<Block> subqueriesOf(Syntax piece) {
        if (piece instanceof From.Derived derived) {
            boolean whole = derived.query() instanceof Block.Select || derived.query() instanceof Block.With;
            return derived.lateral() || !whole ? List.of() : List.of(derived.query());
        }
        return piece instanceof Block.Select || piece instanceof Block.Ordered || piece instanceof From.Join
                ? piece.parts().stream()
                        .flatMap(part -> subqueriesOf(part).stream())
                        .sorted(Comparator.comparingInt(nested -> nested.span().start()))
                        .toList()
                : List.of();
    }
}
