package dev.sqlwarehouse.analysis.lineage;

import dev.sqlwarehouse.analysis.lineage.Projection.Field;
import dev.sqlwarehouse.analysis.tree.Expr;
import dev.sqlwarehouse.analysis.tree.From;
import dev.sqlwarehouse.analysis.tree.KnownFunctions;
import dev.sqlwarehouse.sql.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Brings the tables of a FROM clause into scope. */
final class FromTracer {
    private final QueryTracer query;
    private final List<Origin> conditions = new ArrayList<>();

    FromTracer(QueryTracer query) {
        this.query = query;
    }

    /** Returns what the conditions of its joins read. */
    Origin conditions() {
        return Origin.computedFrom(conditions);
    }

    /** Returns the scope of one item alone. It may name the tables {@code before} it, which DuckDB allows even without LATERAL. */
    ColumnScope add(From item, ColumnScope before) {
        if (!(item instanceof From.Join join)) {
            return table(item, before);
        }
        ColumnScope left = add(join.left(), before);
        ColumnScope right = add(join.right(), before.beside(left));
        ColumnScope both = left.beside(right);
        List<String> shared = QueryTracer.names(join.using());
        if (join.natural()) {
            shared = left.everything().names().stream()
                    .filter(right.everything().names()::contains)
                    .toList();
            if (both.everything().unlisted().isPresent() || both.from().hasUnnamedColumns()) {
                conditions.add(Origin.UNKNOWN);
            }
        }
        for (String name : shared) {
            Field one = left.column(name);
            Field other = right.column(name);
            Origin either = query.noteNamed(one.origin().or(other.origin()));
            both = both.joining(
                    one,
                    other,
                    join.kind() == From.Kind.FULL ? either : (join.kind() == From.Kind.RIGHT ? other : one).origin());
            conditions.add(either);
        }
        conditions.add(new ValueTracer(query, before.beside(both), Map.of())
                .computedFrom(join.on().stream().toList()));
        return both;
    }

    private ColumnScope table(From item, ColumnScope before) {
        Projection columns = Projection.UNKNOWN;
        Optional<Token> name = Optional.empty();
        if (item instanceof From.Table table) {
            columns = query.table(table).renamed(QueryTracer.names(table.alias().columns()));
            name = Optional.of(table.qualifier());
        } else if (item instanceof From.Derived derived) {
            columns = query.query(derived.query(), Optional.of(before))
                    .renamed(QueryTracer.names(derived.alias().columns()));
            name = derived.alias().name();
        } else if (item instanceof From.Generated generated) {
            columns = generated(
                    generated.call(), QueryTracer.names(generated.alias().columns()), before);
            name = generated.alias().name();
        }
        return before.next(name.map(Token::name).stream().toList(), columns);
    }

    private Projection generated(Expr.Call call, List<String> aliases, ColumnScope before) {
        boolean known = KnownFunctions.makesRows(call.name());
        Origin origin = known ? new ValueTracer(query, before, Map.of()).computedFrom(List.of(call)) : Origin.UNKNOWN;
        return Projection.of(aliases, known && !aliases.isEmpty(), origin::through)
                .decidedBy(origin);
    }
}
