package dev.sqlwarehouse.materialize;

import static dev.sqlwarehouse.sql.SqlText.literal;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.NodeKind;
import dev.sqlwarehouse.manifest.Pipe;
import dev.sqlwarehouse.manifest.Snapshot;
import dev.sqlwarehouse.manifest.config.Materialization;
import dev.sqlwarehouse.manifest.config.SnapshotConfig;
import dev.sqlwarehouse.manifest.config.UniqueKey;
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.materialize.plan.RunOptions;
import dev.sqlwarehouse.materialize.plan.Staged;
import dev.sqlwarehouse.materialize.schema.KeyChecks;
import dev.sqlwarehouse.materialize.schema.RowDifference;
import dev.sqlwarehouse.materialize.schema.ValueComparison;
import dev.sqlwarehouse.materialize.snapshot.SnapshotClock;
import dev.sqlwarehouse.materialize.snapshot.VersionColumns;
import dev.sqlwarehouse.project.pipe.DatabaseInput;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlText;
import dev.sqlwarehouse.sql.TimeZones;
import dev.sqlwarehouse.state.Positions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** Checks a table against what it should hold, and says what is wrong with it. */
public record Audit(Manifest manifest, BuildTarget target, Positions positions, RunOptions options) {
    /** Returns whether the node gathers rows over runs, and can be checked. */
    public static boolean applies(Node node) {
        return node instanceof Snapshot
                || (node instanceof Pipe pipe
                        && pipe.database()
                                .filter(input -> input.method() != DatabaseInput.Method.COMPARE)
                                .isPresent())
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
        Staged fresh = target.staging().stage(keys.deduplicated(withinItsPeriods(model)));
        List<Column> stored = target.storedColumns();
        List<Column> rebuilt = target.staging().describe(fresh.selectAll());
        List<String> findings = new ArrayList<>();
        boolean noisy = ValueComparison.mayHaveNoise(manifest, model);
        Map<Column, ValueComparison> comparisons = new LinkedHashMap<>();
        for (Column column : rebuilt) {
            Column.find(stored, column.name())
                    .map(kept -> new ValueComparison(target.dialect(), kept.type(), column.type(), noisy))
                    .ifPresentOrElse(
                            values -> comparisons.put(new Column(column.name(), values.type()), values),
                            () -> findings.add("the table lacks the column '" + column.name() + "'"));
        }
        List<Column> compared = List.copyOf(comparisons.keySet());
        String table = converted(target.sql(), stored, comparisons);
        String rebuild = converted(fresh.sql(), rebuilt, comparisons);
        List<Column> shown = shownOf(keys, compared);
        KeyChecks.sample(target.staging(), unmatched(rebuild, table, comparisons), shown, "true")
                .ifPresent(found -> findings.add("a rebuild has " + found + " that the table lacks"));
        KeyChecks.sample(target.staging(), unmatched(table, rebuild, comparisons), shown, "true")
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
                                                target.staging()
                                                        .describe(model.query().text()))
                                        .get(0)),
                        literal(size.startOf(batches.begin())),
                        literal(size.plus(size.startOf(options.localAsOf()), 1)));
    }

    /** Rows that are equal but for floating-point numbers are paired in the order of those, and then have to be close. */
    private String unmatched(String side, String other, Map<Column, ValueComparison> comparisons) {
        Dialect dialect = target.dialect();
        List<Column> all = List.copyOf(comparisons.keySet());
        List<Column> approximate = all.stream()
                .filter(column -> requireNonNull(comparisons.get(column)).isApproximate())
                .toList();
        String surplus = RowDifference.surplus(dialect, side, other, all);
        if (approximate.isEmpty()) {
            return surplus;
        }
        List<Column> exact =
                all.stream().filter(column -> !approximate.contains(column)).toList();
        UnaryOperator<String> numbered = rows ->
                "(select h.*, row_number() over (partition by __group order by %s) as __place from (select %s, %s as __group from %s as r) as h)"
                        .formatted(
                                dialect.names("", approximate),
                                dialect.names("", all),
                                exact.isEmpty() ? "0" : dialect.functions().md5(dialect.rowText(exact)),
                                rows);
        String anyDiffers = approximate.stream()
                .map(column -> requireNonNull(comparisons.get(column))
                        .differs("s." + dialect.name(column), "t." + dialect.name(column)))
                .collect(joining(" or "));
        return "(select s.* from %s as s left join %s as t on t.__group = s.__group and t.__place = s.__place where t.__place is null or %s)"
                .formatted(
                        numbered.apply(surplus),
                        numbered.apply(RowDifference.surplus(dialect, other, side, all)),
                        anyDiffers);
    }

    private String converted(String from, List<Column> columns, Map<Column, ValueComparison> comparisons) {
        return comparisons.entrySet().stream()
                .map(compared -> target.dialect()
                                .canonical(
                                        compared.getValue()
                                                .converted(Column.find(
                                                                columns,
                                                                compared.getKey()
                                                                        .name())
                                                        .orElseThrow()),
                                        compared.getKey().type())
                        + " as " + target.dialect().name(compared.getKey()))
                .collect(joining(", ", "(select ", " from " + from + " as r)"));
    }

    private List<Column> shownOf(KeyChecks keys, List<Column> compared) {
        return keys.config().columns().isEmpty()
                ? positions
                        .ofDynamic(target.relation())
                        .get()
                        .tables()
                        .own()
                        .lookUpColumn()
                        .flatMap(name -> Column.find(compared, name))
                        .map(List::of)
                        .orElse(compared.subList(0, Math.min(3, compared.size())))
                : keys.in(compared);
    }

    private List<String> brokenInvariants(SnapshotConfig config, String whose) {
        var columns = new VersionColumns(
                target.dialect(),
                config,
                options,
                SnapshotClock.known(target, config, positions).orElse(TimeZones.UTC));
        List<Column> stored = target.storedColumns();
        List<Column> key = new KeyChecks(target, config.key()).in(stored);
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
                        columns.isOwn("t", key, stored));
        Map<String, String> invariants = new TreeMap<>(Map.of(
                "__open and __next is not null", "are open, though a later version exists",
                "not __open and __to > __next", "overlap the next version",
                "(__from is null or __to <= __from)", "do not last a positive time",
                "__twins > 1", "share their " + config.meta().scdId()));
        List<String> findings = new ArrayList<>();
        invariants.forEach(
                (condition, meaning) -> KeyChecks.sample(target.staging(), versions, key, whose + " and " + condition)
                        .ifPresent(found -> findings.add(found + " " + meaning)));
        return findings;
    }
}
