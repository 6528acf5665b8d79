package dev.sqlwarehouse.materialize.dynamic;

import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.engine.dialect.RowKey;
import dev.sqlwarehouse.materialize.plan.Staged;
import dev.sqlwarehouse.materialize.plan.Upstream;
import dev.sqlwarehouse.materialize.plan.Workbench;
import dev.sqlwarehouse.materialize.schema.KeyChecks;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.state.Position;
import java.util.List;
import java.util.Optional;

/** Finds changed keys, whoever changed them, by keeping a digest of each key's rows in {@code kept}. */
record DigestComparison(
        Workbench bench, Upstream upstream, Relation kept, String input, List<Column> columns, String key)
        implements ChangeDetector {
    private static final Position KEPT = Position.NONE.with("digests", "kept");

    /** The digests as they are {@code now}, and the keys that have {@code changed} if there were earlier ones. */
    record Digests(DigestComparison comparison, Staged now, Optional<Staged> changed) {
        /** The steps that keep them. To be asked once the table's new rows are staged. */
        List<Step> keep() {
            return changed.filter(keys -> comparison.bench.dialect().hasTransactions())
                    .map(keys -> comparison.update(now, keys))
                    .orElseGet(() -> comparison.overwrite(now));
        }
    }

    @Override
    public Reading read(Position from) {
        Dialect dialect = bench.dialect();
        Staged now = bench.stage(digests());
        if (!from.equals(KEPT) || upstream.catalog().existing(kept).isEmpty()) {
            return new Reading(
                    KEPT,
                    new Change.Unknown("nothing is known of " + input + " yet"),
                    Optional.of(new Digests(this, now, Optional.empty())));
        }
        Staged changed = bench.stage(
                "select distinct k from (%s union all select * from %s) as sides group by k, digest having count(*) = 1"
                        .formatted(now.selectAll(), dialect.name(kept)));
        if (bench.isNothing(changed.rows())) {
            return new Reading(KEPT, Change.NONE);
        }
        return new Reading(
                KEPT, new Change.Keys(changed.selectAll()), Optional.of(new Digests(this, now, Optional.of(changed))));
    }

    private String digests() {
        return "select " + key + " as k, " + bench.dialect().digest(columns) + " as digest from " + input
                + " as r group by 1";
    }

    private List<Step> update(Staged now, Staged changed) {
        List<Column> both = bench.describe(now.selectAll());
        RowKey byKey = KeyChecks.observe(bench, changed.sql(), both.subList(0, 1));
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
