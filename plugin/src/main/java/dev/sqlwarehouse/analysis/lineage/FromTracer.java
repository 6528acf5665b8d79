package dev.sqlwarehouse.analysis.lineage;

import static java.util.Objects.requireNonNull;

import dev.sqlwarehouse.analysis.tree.Expr;
import dev.sqlwarehouse.analysis.tree.From;
import dev.sqlwarehouse.analysis.tree.KnownFunctions;
import dev.sqlwarehouse.sql.Token;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Brings the tables of a FROM clause into scope. */
record FromTracer(QueryTracer query, ColumnScope scope, ValueTracer values) {
    /** Returns what the joins' conditions read. */
    Origin add(From item) {
        if (!(item instanceof From.Join join)) {
            addTable(item);
            return Origin.NO_COLUMN;
        }
        List<Origin> condition = new ArrayList<>(List.of(add(join.left())));
        Projection left = scope.everything();
        Map<String, Origin> ofLeft = new HashMap<>();
        List<String> shared = QueryTracer.names(join.using());
        (join.natural() ? left.names() : shared).forEach(name -> ofLeft.put(name, scope.resolve(name)));
        Projection right = Projection.UNKNOWN;
        if (join.right() instanceof From.Join nested) {
            condition.add(add(nested));
        } else {
            right = addTable(join.right());
        }
        if (join.natural()) {
            shared = left.names().stream().filter(right.names()::contains).toList();
            if (left.unlisted().isPresent() || right.unlisted().isPresent()) {
                condition.add(Origin.UNKNOWN);
            }
        }
        for (String name : shared) {
            Origin one = requireNonNull(ofLeft.get(name));
            Origin other = right.originOf(name).orElse(Origin.UNKNOWN);
            Origin both = query.noteNamed(one.or(other));
            scope.addJoined(name, join.kind() == From.Kind.FULL ? both : join.kind() == From.Kind.RIGHT ? other : one);
            condition.add(both);
        }
        condition.add(values.computedFrom(join.on().stream().toList()));
        return Origin.computedFrom(condition);
    }

    private Projection addTable(From item) {
        Projection columns = Projection.UNKNOWN;
        Optional<Token> name = Optional.empty();
        if (item instanceof From.Table table) {
            columns = query.table(table).renamed(QueryTracer.names(table.alias().columns()));
            name = Optional.of(table.qualifier());
        } else if (item instanceof From.Derived derived) {
            // DuckDB lets a subquery see the tables before it, even without LATERAL.
            columns = query.query(derived.query(), Optional.of(scope))
                    .renamed(QueryTracer.names(derived.alias().columns()));
            name = derived.alias().name();
        } else if (item instanceof From.Generated generated) {
            columns = generated(
                    generated.call(), QueryTracer.names(generated.alias().columns()));
            name = generated.alias().name();
        }
        scope.addInput(name.map(Token::name).orElse(""), columns);
        return columns;
    }

    private Projection generated(Expr.Call call, List<String> aliases) {
        boolean known = KnownFunctions.makesRows(call.name());
        Origin origin = known ? values.computedFrom(List.of(call)) : Origin.UNKNOWN;
        return Projection.of(aliases, known && !aliases.isEmpty(), name -> origin)
                .decidedBy(origin);
    }
}
