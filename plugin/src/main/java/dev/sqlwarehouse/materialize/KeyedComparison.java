package dev.sqlwarehouse.materialize;

import dev.sqlwarehouse.engine.Dialect;
import dev.sqlwarehouse.engine.Key;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.state.Position;
import java.util.List;

/** Finds changed keys, whoever changed them, by keeping a digest of each key's rows in {@code kept}. */
record KeyedComparison(
        Workbench bench, Upstream upstream, Relation kept, String input, List<Column> columns, String key)
        implements Feed {
    private static final Position KEPT = Position.NONE.with("digests", "kept");

    @Override
    public Reading read(Position from) {
        Dialect dialect = bench.dialect();
        Staged now = bench.stage(digests());
        if (!from.equals(KEPT) || upstream.catalog().occupant(kept).isEmpty()) {
            return new Reading(KEPT, new Change.Unknown("nothing is known of " + input + " yet"), () -> overwrite(now));
        }
        Staged changed = bench.stage(
                "select distinct k from (%s union all select * from %s) as sides group by k, digest having count(*) = 1"
                        .formatted(now.selectAll(), dialect.name(kept)));
        if (bench.isNothing(changed.rows())) {
            return new Reading(KEPT, Change.NONE);
        }
        return new Reading(
                KEPT,
                new Change.Keys(changed.selectAll()),
                () -> dialect.hasTransactions() ? update(now, changed) : overwrite(now));
    }

    private String digests() {
        return "select " + key + " as k, " + bench.dialect().digest(columns) + " as digest from " + input
                + " as r group by 1";
    }

    private List<Step> update(Staged now, Staged changed) {
        List<Column> both = bench.describe(now.selectAll());
        Key byKey = Keys.observe(bench, changed.sql(), both.subList(0, 1));
        String rows = "(select * from %s as t where exists (select 1 from %s as s where %s))"
                .formatted(now.sql(), changed.sql(), bench.dialect().sameKey(byKey, "s", "t"));
        return Step.writes(bench.dialect().replaceKeys(kept, byKey, changed.sql(), both, rows));
    }

    // Without a snapshot, a key may have changed while it was being computed. Its digest is then left NULL, which
    // matches nothing.
    private List<Step> overwrite(Staged now) {
        String settled = bench.dialect().hasTransactions()
                ? now.selectAll()
                : bench.stage("""
                        select k, case when count(*) = 2 and min(digest) = max(digest) then min(digest) end as digest
                        from (%s union all %s) as readings group by k""".formatted(now.selectAll(), digests())).selectAll();
        return Step.writes(bench.dialect().overwrite(kept, settled));
    }
}
