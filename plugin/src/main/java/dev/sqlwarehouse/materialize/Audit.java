package dev.sqlwarehouse.materialize;

import static dev.sqlwarehouse.sql.SqlText.literal;
import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.NodeKind;
import dev.sqlwarehouse.manifest.Snapshot;
import dev.sqlwarehouse.manifest.config.Materialization;
import dev.sqlwarehouse.manifest.config.SnapshotConfig;
import dev.sqlwarehouse.manifest.config.UniqueKey;
import dev.sqlwarehouse.materialize.dynamic.ChangeLog;
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.materialize.plan.RunOptions;
import dev.sqlwarehouse.materialize.plan.Staged;
import dev.sqlwarehouse.materialize.schema.KeyChecks;
import dev.sqlwarehouse.materialize.schema.RowDifference;
import dev.sqlwarehouse.materialize.snapshot.VersionColumns;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlText;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.sql.Widening;
import dev.sqlwarehouse.state.Positions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Checks a table against what it should hold, and says what is wrong with it. */
public record Audit(BuildTarget target, Positions positions, RunOptions options) {
    /** Whether the node gathers rows over runs, and can be checked. */
    public static boolean applies(Node node) {
        return node instanceof Snapshot
                || (node instanceof Model model
                        && model.streams().isEmpty()
                        && Set.of(NodeKind.INCREMENTAL, NodeKind.DYNAMIC).contains(model.kind()));
    }

    /** {@code inherited} are faults in rows that another tool wrote before this plugin took the table over. */
    public record Findings(List<String> own, List<String> inherited) {}

    public Findings findings() {
        return target.node() instanceof Snapshot snapshot
                ? new Findings(
                        brokenInvariants(snapshot.config(), "__own"), brokenInvariants(snapshot.config(), "not __own"))
                : new Findings(differences((Model) target.node()), List.of());
    }

    private List<String> differences(Model model) {
        var keys = new KeyChecks(target, keyOf(model));
        Staged fresh = target.bench().stage(keys.deduplicated(withinItsPeriods(model)));
        List<Column> stored = target.storedColumns();
        List<Column> rebuilt = target.bench().describe(fresh.selectAll());
        List<String> findings = new ArrayList<>();
        List<Column> compared = new ArrayList<>();
        for (Column column : rebuilt) {
            Column.find(stored, column.name())
                    .ifPresentOrElse(
                            kept -> compared.add(new Column(column.name(), comparedAs(kept.type(), column.type()))),
                            () -> findings.add("the table lacks the column '" + column.name() + "'"));
        }
        String table = converted(target.sql(), stored, compared);
        String rebuild = converted(fresh.sql(), rebuilt, compared);
        List<Column> shown = shownOf(keys, compared);
        KeyChecks.sample(
                        target.bench(),
                        RowDifference.surplus(target.dialect(), rebuild, table, compared),
                        shown,
                        "true")
                .ifPresent(found -> findings.add("a rebuild has " + found + " that the table lacks"));
        KeyChecks.sample(
                        target.bench(),
                        RowDifference.surplus(target.dialect(), table, rebuild, compared),
                        shown,
                        "true")
                .ifPresent(found -> findings.add("the table has " + found + " that a rebuild lacks"));
        return findings;
    }

    private static UniqueKey keyOf(Model model) {
        return model.materialization() instanceof Materialization.Accumulating table
                ? table.key()
                : new UniqueKey(model.info().config().uniqueKey(), Optional.empty());
    }

    private String withinItsPeriods(Model model) {
        if (!(model.materialization() instanceof Materialization.Microbatch batches)) {
            return model.query().text();
        }
        Materialization.BatchSize size = batches.size();
        return "select * from %1$s as q where %2$s >= %3$s and %2$s < %4$s"
                .formatted(
                        SqlText.nested(model.query().text()),
                        target.dialect()
                                .name(target.columnsNamed(
                                                "event_time",
                                                List.of(batches.eventTime()),
                                                target.bench()
                                                        .describe(model.query().text()))
                                        .get(0)),
                        literal(size.startOf(batches.begin())),
                        literal(size.plus(size.startOf(options.asOf()), 1)));
    }

    // A sum of floats depends on its order in the last digits, so those are left out.
    private SqlType comparedAs(SqlType stored, SqlType rebuilt) {
        boolean floats = Widening.isNumber(stored)
                && Widening.isNumber(rebuilt)
                && (stored instanceof SqlType.Floating || rebuilt instanceof SqlType.Floating);
        return floats
                ? new SqlType.Floating(32)
                : Widening.common(stored, rebuilt, target.dialect().widestDecimal())
                        .orElse(SqlType.TEXT);
    }

    private String converted(String from, List<Column> columns, List<Column> compared) {
        return compared.stream()
                .map(column -> {
                    Column own = Column.find(columns, column.name()).orElseThrow();
                    return target.dialect()
                                    .canonical(
                                            target.dialect()
                                                    .convert(target.dialect().name(own), own.type(), column.type()),
                                            column.type())
                            + " as " + target.dialect().name(column);
                })
                .collect(joining(", ", "(select ", " from " + from + " as r)"));
    }

    private List<Column> shownOf(KeyChecks keys, List<Column> compared) {
        return keys.config().columns().isEmpty()
                ? Column.find(compared, positions.of(target.relation()).get(ChangeLog.KEY))
                        .map(List::of)
                        .orElse(compared.subList(0, Math.min(3, compared.size())))
                : keys.in(compared);
    }

    private List<String> brokenInvariants(SnapshotConfig config, String whose) {
        var columns = new VersionColumns(target.dialect(), config, options);
        List<Column> key = new KeyChecks(target, config.key()).in(target.storedColumns());
        String from = target.dialect().quote(config.meta().validFrom());
        String to = target.dialect().quote(config.meta().validTo());
        String versions = """
                (select %1$s, %2$s as __from, %3$s as __to, %4$s as __open, lead(%2$s) over (partition by %1$s order by %2$s) as __next,
                  count(*) over (partition by %5$s) as __twins,
                    %7$s or coalesce(lead(%7$s) over (partition by %1$s order by %2$s), false) as __own from %6$s as t)""".formatted(
                        target.dialect().names("", key),
                        from,
                        to,
                        columns.isOpen("t"),
                        target.dialect().quote(config.meta().scdId()),
                        target.sql(),
                        columns.isOwn("t", key));
        Map<String, String> invariants = new TreeMap<>(Map.of(
                "__open and __next is not null", "are open, though a later version exists",
                "not __open and __to > __next", "overlap the next version",
                "(__from is null or __to <= __from)", "do not last a positive time",
                "__twins > 1", "share their " + config.meta().scdId()));
        List<String> findings = new ArrayList<>();
        invariants.forEach(
                (condition, meaning) -> KeyChecks.sample(target.bench(), versions, key, whose + " and " + condition)
                        .ifPresent(found -> findings.add(found + " " + meaning)));
        return findings;
    }
}
