package dev.sqlwarehouse.compile.render;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.TextFile;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.sql.HoleBinder;
import dev.sqlwarehouse.sql.Referent;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.template.Templates;
import java.time.Instant;
import java.util.Collection;
import java.util.Optional;
import java.util.regex.Pattern;

/** Renders templates against the project's references, into SQL whose holes are bound. With a connection, they can read the warehouse. */
public record Renderer(
        Templates templates,
        References references,
        CompileSettings settings,
        Optional<SecondPass.Connection> connection) {
    private static final Pattern BARE_REFERENCE = Pattern.compile("\\s*(ref|source)\\s*\\(.*\\)\\s*");

    public Renderer(Templates templates, References references, CompileSettings settings) {
        this(templates, references, settings, Optional.empty());
    }

    public Renderer unconnected() {
        return new Renderer(templates, references, settings);
    }

    public Renderer at(Instant instant) {
        return new Renderer(templates, references, settings.at(instant), connection);
    }

    public Renderer with(Templates others) {
        return new Renderer(others, references, settings, connection);
    }

    /** Renders a YAML value that may name a node. dbt writes {@code to: ref('x')} without template marks. */
    public Value value(Value.Scalar text, NodeScope scope) {
        return BARE_REFERENCE.matcher(text.text()).matches()
                ? templates.evaluate(text, scope)
                : templates.interpolate(text, scope);
    }

    public NodeScope scope(String id, boolean incremental) {
        return new NodeScope(this, id, incremental, settings.runStartedAt());
    }

    public Sql query(TextFile file, NodeScope scope) {
        return query(templates.parse(file.text(), file.location()).render(scope), file, scope);
    }

    public Sql query(Sql rendered, TextFile file, NodeScope scope) {
        return bind(single(rendered, file, scope), scope.answers());
    }

    /** Checks that what a template gave is one query. With empty lists it may have given none. */
    public Sql single(Sql rendered, TextFile file, NodeScope scope) {
        if (scope.lacksAnswers() && SqlScanner.tokens(rendered.text()).isEmpty()) {
            return Sql.EMPTY;
        }
        try {
            return SingleQuery.of(rendered, file, templates);
        } catch (WarehouseException noQuery) {
            // A template that asks whether it is live is rendered again in its turn, and fails then.
            if (settings.conventions().failsNodesInTheirTurn()
                    && !scope.warehouse().orElseThrow().isLive()) {
                return Sql.EMPTY;
            }
            throw noQuery;
        }
    }

    public Sql bind(Sql sql, Collection<Referent> named) {
        return HoleBinder.bind(sql, named, settings.dialect()::identity);
    }

    /** Returns the SQL with the run's instant fixed, so that time passing is not taken for a change. */
    Sql timeless(Templates.Template template, String id, boolean incremental) {
        var scope = new NodeScope(this, id, incremental, Instant.EPOCH);
        return bind(template.render(scope), scope.answers());
    }
}
