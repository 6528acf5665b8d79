package dev.sqlwarehouse.analysis.binding;

import dev.sqlwarehouse.analysis.algebra.Obstacle;
import dev.sqlwarehouse.analysis.tree.Block;
import dev.sqlwarehouse.analysis.tree.Expr;
import dev.sqlwarehouse.analysis.tree.From;
import dev.sqlwarehouse.analysis.tree.KnownFunctions;
import dev.sqlwarehouse.analysis.tree.QueryParser;
import dev.sqlwarehouse.analysis.tree.Span;
import dev.sqlwarehouse.analysis.tree.Syntax;
import dev.sqlwarehouse.analysis.tree.Unreadable;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.sql.SqlScanner;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What a piece of a query depends on: the {@code inputs} that it reads, through any views that depend on nothing else, and
 * perhaps something {@code beyond} them, or whatever an {@code unread} part of it may hide.
 */
public record Reading(Set<String> inputs, List<Sql> views, Optional<Obstacle> beyond, Optional<Obstacle> unread) {
    /** Why its rows may change while its inputs do not. */
    public Optional<Obstacle> changing() {
        return beyond.or(() -> unread);
    }

    public static Reading of(Sql query, Environment environment) {
        return of(query, QueryParser.parse(query.text()), Set.of(), environment);
    }

    static Reading of(Sql query, Syntax piece, Set<String> ctes, Environment environment) {
        var walk = new Walk(
                query, environment, new LinkedHashSet<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        changingWord(query, piece.span()).ifPresent(walk.obstacles::add);
        walk.visit(piece, ctes);
        return new Reading(
                walk.inputs,
                walk.views,
                walk.obstacles.stream().findFirst(),
                walk.unread.stream().findFirst());
    }

    /** What reading one input by name comes to. */
    public static Reading ofInput(String id, Environment environment) {
        return environment
                .definitionOf(id)
                .flatMap(view -> {
                    Reading behind = of(view, environment);
                    behind.views.add(view);
                    return Optional.of(behind)
                            .filter(unused -> behind.changing().isEmpty());
                })
                .orElseGet(() -> new Reading(Set.of(id), List.of(), Optional.empty(), Optional.empty()));
    }

    static Optional<Obstacle> changingWord(Sql query, Span span) {
        return KnownFunctions.changingWord(SqlScanner.tokens(span.in(query.text())))
                .map(word -> new Obstacle(
                        query.originAt(span.start() + word.start()),
                        "it uses " + word.text() + (KnownFunctions.isScalar(word.name()) ? "()" : ""),
                        "use it only on aggregated rows, or in a view over this table"));
    }

    private record Walk(
            Sql query,
            Environment environment,
            Set<String> inputs,
            List<Sql> views,
            List<Obstacle> obstacles,
            List<Obstacle> unread) {
        void visit(Syntax piece, Set<String> ctes) {
            var names = new Names(environment.dialect());
            if (piece instanceof Block.With with) {
                Set<String> visible = new HashSet<>(ctes);
                with.ctes().stream().filter(cte -> with.recursive()).forEach(cte -> visible.add(names.of(cte.name())));
                for (Block.Cte cte : with.ctes()) {
                    visit(cte.query(), visible);
                    visible.add(names.of(cte.name()));
                }
                visit(with.body(), visible);
                return;
            }
            if (piece instanceof Unreadable part) {
                unread.add(new Obstacle(
                        query.originAt(
                                Math.min(part.stop().start(), query.text().length() - 1)),
                        "the plugin cannot read its SQL from '" + part.stop().text() + "' on",
                        "write that in standard SQL, or move it to a view"));
            } else if (piece instanceof Expr.Call call
                    && (!(KnownFunctions.isKnown(call.name()) || environment.isPureFunction(call.name()))
                            || environment.isUsersFunction(call.name()))) {
                note(
                        call.span().start(),
                        "it calls " + call.name() + "(), which may depend on more than its arguments",
                        "call it in a view, or on aggregated rows in a later SELECT");
            } else if (piece instanceof From.Table table
                    && !(table.name().size() == 1
                            && ctes.contains(names.of(table.name().get(0))))) {
                read(table);
            }
            piece.parts().forEach(part -> visit(part, ctes));
        }

        private void read(From.Table table) {
            environment
                    .inputNamed(table.relation())
                    .map(id -> ofInput(id, environment))
                    .ifPresentOrElse(
                            behind -> {
                                inputs.addAll(behind.inputs());
                                views.addAll(behind.views());
                            },
                            () -> note(
                                    table.span().start(),
                                    "it reads " + table.relation() + " without ref() or source()",
                                    "declare it as a source"));
        }

        private void note(int offset, String cause, String advice) {
            obstacles.add(new Obstacle(query.originAt(offset), cause, advice));
        }
    }
}
