package dev.sqlwarehouse.dbt;

import dev.sqlwarehouse.compile.config.ConfigLayers;
import dev.sqlwarehouse.dbt.project.DbtNode;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.sql.Referent;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.template.Scope;
import dev.sqlwarehouse.template.Templates;
import java.time.Instant;

/** Answers a rendering whose only purpose is to learn whether its node is enabled. */
final class TrialScope implements Scope {
    private static final Referent ANY = new Referent("", new Relation("", "any"), "any", "any", "any", "any");

    private final Instant now;
    private Mapping own = Mapping.empty(Location.NONE);

    private TrialScope(Instant now) {
        this.now = now;
    }

    /** A mistake in the template is left for its real rendering to report. */
    static boolean isEnabled(DbtNode node, Templates templates, Instant now) {
        var scope = new TrialScope(now);
        node.draft()
                .file()
                .ifPresent(file -> new Problems()
                        .check(() ->
                                templates.parse(file.text(), file.location()).render(scope)));
        return ConfigLayers.isEnabled(node.configure(scope.own));
    }

    @Override
    public Referent ref(String name) {
        return ANY;
    }

    @Override
    public Referent source(String source, String table) {
        return ANY;
    }

    @Override
    public Referent stream(String name) {
        return ANY;
    }

    @Override
    public Referent self() {
        return ANY;
    }

    @Override
    public boolean isIncremental() {
        return false;
    }

    @Override
    public Instant runStartedAt() {
        return now;
    }

    @Override
    public void configure(Mapping config) {
        own = ConfigLayers.layer(own, config);
    }
}
