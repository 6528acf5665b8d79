package dev.sqlwarehouse.analysis.refresh;

import static java.util.stream.Collectors.toMap;

import dev.sqlwarehouse.analysis.algebra.InputSizes;
import dev.sqlwarehouse.analysis.algebra.Obstacle;
import dev.sqlwarehouse.analysis.algebra.Operator;
import dev.sqlwarehouse.analysis.binding.Binder;
import dev.sqlwarehouse.analysis.binding.Dependencies;
import dev.sqlwarehouse.analysis.binding.Environment;
import dev.sqlwarehouse.analysis.binding.OpaqueBlocks;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Sql;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Designs the refresh of one query. It asks the engine only for types, so a design depends on no rows but their number. */
public record RefreshDesigner(
        Sql query,
        List<Column> columns,
        Environment environment,
        Dependencies dependencies,
        InputSizes sizes,
        RefreshOptions options) {
    /** Each pass after the first may replace the bound query, which is then analysed anew. */
    public RefreshDesign design() {
        if (options.wholeQueryReason().isPresent()) {
            return asWritten(options.wholeQueryReason().get());
        }
        List<UnaryOperator<RefreshDesign>> passes = List.of(
                this::keepFirstRows, this::splitByRefreshKey, this::avoidLooseCollations, this::avoidStoringZones);
        RefreshDesign design = analyse(Binder.bind(query, columns, environment, sizes));
        for (UnaryOperator<RefreshDesign> pass : passes) {
            design = pass.apply(design);
        }
        return design;
    }

    /** Returns what forces a rebuild whichever input is the largest, and even if each brings its own delta. It depends on no rows. */
    public Optional<Obstacle> obstacleAtAnySize() {
        Optional<Obstacle> first = Optional.empty();
        for (String largest : dependencies.inputs().isEmpty() ? Set.of("") : dependencies.inputs()) {
            var supposed = new InputSizes(
                    dependencies.inputs().stream().collect(toMap(id -> id, id -> id.equals(largest) ? 100L : 1L)),
                    Set.of(),
                    100);
            Optional<Obstacle> forced = new RefreshPolicy(
                            new RefreshDesigner(query, columns, environment, dependencies, supposed, options).design())
                    .forcedRebuild();
            if (forced.isEmpty()) {
                return forced;
            }
            first = first.or(() -> forced);
        }
        return first;
    }

    private RefreshDesign analyse(Operator root) {
        return RefreshDesign.of(root, sizes, options, environment.dialect());
    }

    private RefreshDesign asWritten(Obstacle why) {
        return analyse(OpaqueBlocks.whole(query, columns, dependencies, why));
    }

    private RefreshDesign keepFirstRows(RefreshDesign design) {
        return options.keepsFirstRows()
                ? analyse(new FirstRows(design.rules()::ranksManyRows).rewrite(design.root()))
                : design;
    }

    /** The user's promise is relied on only where the query would otherwise be rebuilt. */
    private RefreshDesign splitByRefreshKey(RefreshDesign design) {
        if (options.refreshKey().isEmpty()
                || dependencies.beyond().isPresent()
                || new RefreshPolicy(design).forcedRebuild().isEmpty()) {
            return design;
        }
        RefreshOptions.Key key = options.refreshKey().get();
        return analyse(OpaqueBlocks.promised(query, columns, key.column(), environment, sizes)
                .orElseThrow(() -> new WarehouseException(
                        key.location(),
                        "no input has a column '" + key.column().name() + "' of the same kind of type as the query's",
                        "name a column that the query takes from its inputs, or remove refresh_key")));
    }

    /** Deltas cancel by equality, which would lose a change between two texts that a collation takes for equal. */
    private RefreshDesign avoidLooseCollations(RefreshDesign design) {
        return design.root().bottomUp().stream()
                .flatMap(operator -> looselyCollated(operator, design.used()))
                .findFirst()
                .map(column -> asWritten(new Obstacle(
                        Location.NONE,
                        "under the collation of " + column + ", different texts can be equal",
                        "give it the default collation in a table before this one")))
                .orElse(design);
    }

    private RefreshDesign avoidStoringZones(RefreshDesign design) {
        return environment.dialect().keepsIcebergTables() && new StoredTimes(sizes.compared()).areAtRisk(design)
                ? asWritten(new Obstacle(
                        Location.NONE,
                        "it computes with a time whose zone or last digits an auxiliary table would lose",
                        "cast that time to a date or a timestamp(6) where it is first computed"))
                : design;
    }

    private Stream<String> looselyCollated(Operator operator, UsedSlots used) {
        if (operator instanceof Operator.Scan scan) {
            return environment
                    .looselyCollated(
                            scan.inputId(),
                            name -> used.of(scan).stream()
                                    .anyMatch(slot -> slot.label().equals(name)))
                    .stream();
        }
        return operator instanceof Operator.Opaque opaque
                ? opaque.reads().stream().flatMap(id -> environment.looselyCollated(id, name -> true).stream())
                : Stream.empty();
    }
}
