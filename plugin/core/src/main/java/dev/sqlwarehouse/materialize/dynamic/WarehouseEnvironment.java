package dev.sqlwarehouse.materialize.dynamic;

import dev.sqlwarehouse.analysis.algebra.Clock;
import dev.sqlwarehouse.analysis.binding.Environment;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.materialize.lake.IcebergInputs;
import dev.sqlwarehouse.materialize.lake.KnownTypes;
import dev.sqlwarehouse.materialize.plan.InputCache;
import dev.sqlwarehouse.materialize.plan.Planning;
import dev.sqlwarehouse.materialize.plan.RunOptions;
import dev.sqlwarehouse.materialize.plan.StagingArea;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.stored.Fingerprint;
import dev.sqlwarehouse.stored.StoredText;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Shows the binder the warehouse as one dynamic table's query meets it. */
final class WarehouseEnvironment implements Environment {
    private final StagingArea staging;
    private final Planning planning;
    private final InputCache.Reader cache;
    private final boolean opensViews;
    private final List<Clock> runClocks;
    private final Map<Relation, String> idsByName = new HashMap<>();
    private final Map<String, Optional<Sql>> definitions = new HashMap<>();
    private final Map<String, List<Column>> columns = new HashMap<>();
    private final Optional<IcebergInputs> onIceberg;
    private final KnownTypes types;
    private Optional<String> allColumns = Optional.empty();

    WarehouseEnvironment(
            StagingArea staging,
            Planning planning,
            Model model,
            InputCache.Reader cache,
            Optional<IcebergInputs> onIceberg,
            KnownTypes types,
            boolean opensViews,
            RunOptions options) {
        this.onIceberg = onIceberg;
        this.types = types;
        this.runClocks = runClocksOf(model, options, staging.dialect());
        this.staging = staging;
        this.planning = planning;
        this.cache = cache;
        this.opensViews = opensViews;
        planning.readInPlanning(model)
                .forEach(input -> idsByName.putIfAbsent(dialect().identity(Planning.relationOf(input)), input.id()));
    }

    /** A constant that equals one of these by chance does no harm: tomorrow it does not, which counts as a change of the SQL. */
    static List<Clock> runClocksOf(Model model, RunOptions options, Dialect dialect) {
        ZoneId zone = options.zones().session();
        return model.info().definition().isTimed()
                ? List.of(
                        new Clock(Clock.RUN_DATE, dialect.date(options.asOf(), zone)),
                        new Clock(Clock.RUN_INSTANT, dialect.instant(options.asOf(), zone)))
                : List.of();
    }

    @Override
    public List<Clock> clocks() {
        return Stream.concat(Clock.OF_ENGINES.stream(), runClocks.stream()).toList();
    }

    @Override
    public boolean isEnum(SqlType type) {
        return type instanceof SqlType.Other
                && !dialect().comparesExactly(type)
                && dialect()
                        .isEnum(type)
                        .filter(sql -> !cache.query(sql, "").isEmpty())
                        .isPresent();
    }

    @Override
    public Dialect dialect() {
        return staging.dialect();
    }

    @Override
    public List<Column> describe(String query) {
        return describe(query, Optional.empty());
    }

    /** The engine is not asked again for columns that are {@code known}. */
    List<Column> describe(String query, Optional<List<Column>> known) {
        Supplier<List<Column>> engine = () -> known.orElseGet(() -> staging.describe(query));
        return allColumns.map(inputs -> types.answer(inputs + query, engine)).orElseGet(engine);
    }

    /** From now on a query's types are taken to depend on nothing but its text and the columns of the table's inputs. */
    void rememberTypes() {
        allColumns = onIceberg.map(unused -> Fingerprint.of(idsByName.values().stream()
                .sorted()
                .map(id -> id + StoredText.columns(columnsOf(id)))
                .toArray(String[]::new)));
    }

    @Override
    public Optional<String> inputNamed(Relation name) {
        return Optional.ofNullable(idsByName.get(dialect().identity(name)));
    }

    @Override
    public List<Column> columnsOf(String inputId) {
        return columns.computeIfAbsent(
                inputId,
                id -> onIceberg
                        .map(inputs -> columnsOf(planning.manifest().node(id), inputs))
                        .orElseGet(() -> cache.columnsOf(nameOf(id))));
    }

    private List<Column> columnsOf(Node input, IcebergInputs inputs) {
        Relation table = Planning.relationOf(input);
        String name = dialect().name(table);
        if (planning.standsAsDynamic(input)
                && new ChangeFeed(dialect(), planning, table).isTrustworthy(Optional.of(inputs.iceberg()))) {
            String design = planning.positions()
                    .ofDynamic(table)
                    .get()
                    .signature()
                    .design()
                    .orElse("");
            return types.answer(name + design, () -> inputs.iceberg().columnsOf(name));
        }
        return inputs.of(input)
                .map(IcebergInputs.Seen::version)
                .map(version -> types.answer(
                        name + version.commit(),
                        () -> inputs.iceberg().columnsOf(dialect().atSnapshot(table, version.snapshot()))))
                .orElseGet(() -> inputs.iceberg().columnsOf(name));
    }

    @Override
    public Optional<Sql> definitionOf(String inputId) {
        return definitions.computeIfAbsent(
                inputId,
                id -> planning.asCurrentView(planning.manifest().node(id))
                        .filter(view -> opensViews && standsAsWritten(view))
                        .map(view -> view.query().sql()));
    }

    /** A view that this run does not make may be older than its tables: it keeps the columns of its star, and follows a rename. */
    private boolean standsAsWritten(Model view) {
        return planning.catalog().isBuiltInRun(view.relation())
                || (dialect().tablesUnder(view.relation()).stream()
                                .flatMap(sql -> cache.query(sql, "").stream())
                                .allMatch(row -> inputNamed(new Relation(row.text(0), row.text(1)))
                                        .isPresent())
                        && describe(view.query().text()).equals(columnsOf(view.id())));
    }

    @Override
    public boolean isUsersFunction(String name) {
        return lists(dialect().usersFunctions(), name);
    }

    @Override
    public boolean isPureFunction(String name) {
        return lists(dialect().pureFunctions(), name);
    }

    private boolean lists(Optional<String> query, String name) {
        return query.stream()
                .flatMap(sql -> cache.query(sql, "").stream())
                .anyMatch(row -> row.text(0).equals(name));
    }

    @Override
    public Optional<String> looselyCollated(String inputId, Predicate<String> used) {
        List<Column> texts = columnsOf(inputId).stream()
                .filter(column -> column.type() instanceof SqlType.Text)
                .toList();
        if (texts.stream().map(Column::name).noneMatch(used)) {
            return Optional.empty();
        }
        return dialect()
                .looseCollations(nameOf(inputId), texts)
                .map(sql -> cache.query(sql, "").get(0))
                .flatMap(row -> IntStream.range(0, texts.size())
                        .filter(index -> row.text(index).equals("true"))
                        .mapToObj(index -> texts.get(index).name())
                        .filter(used)
                        .findFirst())
                .map(column -> planning.manifest().node(inputId).name() + "." + column);
    }

    private String nameOf(String inputId) {
        return dialect().name(Planning.relationOf(planning.manifest().node(inputId)));
    }
}
