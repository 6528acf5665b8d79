package dev.sqlwarehouse.materialize.dynamic;

import dev.sqlwarehouse.analysis.binding.Environment;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.materialize.plan.Looks;
import dev.sqlwarehouse.materialize.plan.Upstream;
import dev.sqlwarehouse.materialize.plan.Workbench;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.sql.SqlType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The warehouse as one dynamic table's query meets it. */
final class WarehouseEnvironment implements Environment {
    private final Workbench bench;
    private final Upstream upstream;
    private final Looks.Reader looks;
    private final boolean opensViews;
    private final Map<Relation, String> idsByName = new HashMap<>();
    private final Map<String, Optional<Sql>> definitions = new HashMap<>();
    private final Map<String, List<Column>> columns = new HashMap<>();

    WarehouseEnvironment(Workbench bench, Upstream upstream, Model model, Looks.Reader looks, boolean opensViews) {
        this.bench = bench;
        this.upstream = upstream;
        this.looks = looks;
        this.opensViews = opensViews;
        upstream.readInPlanning(model)
                .forEach(input -> idsByName.putIfAbsent(dialect().identity(Upstream.relationOf(input)), input.id()));
    }

    @Override
    public Dialect dialect() {
        return bench.dialect();
    }

    @Override
    public List<Column> describe(String query) {
        return bench.describe(query);
    }

    @Override
    public Optional<String> inputNamed(Relation name) {
        return Optional.ofNullable(idsByName.get(dialect().identity(name)));
    }

    @Override
    public List<Column> columnsOf(String inputId) {
        return columns.computeIfAbsent(inputId, id -> looks.columnsOf(nameOf(id)));
    }

    @Override
    public Optional<Sql> definitionOf(String inputId) {
        return definitions.computeIfAbsent(
                inputId,
                id -> upstream.asCurrentView(upstream.manifest().node(id))
                        .filter(view -> opensViews && standsAsWritten(view))
                        .map(view -> view.query().sql()));
    }

    /** A view that this run does not make may be older than its tables: it keeps the columns of its star, and follows a rename. */
    private boolean standsAsWritten(Model view) {
        return upstream.catalog().isBuiltInRun(view.relation())
                || (dialect().tablesUnder(view.relation()).stream()
                                .flatMap(sql -> looks.query(sql, "").stream())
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
                .flatMap(sql -> looks.query(sql, "").stream())
                .anyMatch(row -> row.text(0).equals(name));
    }

    /** The first of these columns under whose collation different texts can be equal. */
    Optional<String> looselyCollated(String inputId, Predicate<String> used) {
        List<Column> texts = columnsOf(inputId).stream()
                .filter(column -> column.type() instanceof SqlType.Text)
                .toList();
        return dialect()
                .looseCollations(nameOf(inputId), texts)
                .filter(unused -> texts.stream().map(Column::name).anyMatch(used))
                .map(sql -> looks.query(sql, "").get(0))
                .flatMap(row -> IntStream.range(0, texts.size())
                        .filter(index -> row.text(index).equals("true"))
                        .mapToObj(index -> texts.get(index).name())
                        .filter(used)
                        .findFirst());
    }

    private String nameOf(String inputId) {
        return dialect().name(Upstream.relationOf(upstream.manifest().node(inputId)));
    }
}
