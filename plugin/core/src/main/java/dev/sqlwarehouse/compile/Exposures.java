package dev.sqlwarehouse.compile;

import dev.sqlwarehouse.compile.config.ConfigLayers;
import dev.sqlwarehouse.compile.config.NodeConfigReader;
import dev.sqlwarehouse.compile.render.CompileSettings;
import dev.sqlwarehouse.compile.render.Definitions;
import dev.sqlwarehouse.compile.render.NodeScope;
import dev.sqlwarehouse.compile.render.Renderer;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.manifest.Exposure;
import dev.sqlwarehouse.manifest.NodeInfo;
import dev.sqlwarehouse.project.NodePath;
import dev.sqlwarehouse.project.NodeProperties;
import dev.sqlwarehouse.project.schema.Key;
import dev.sqlwarehouse.project.schema.Keys;
import dev.sqlwarehouse.project.schema.Shape;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.sql.Sql;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;

/** Compiles the entries under {@code exposures}. */
record Exposures(CompileSettings settings, Renderer renderer) {
    private static final Keys CONFIG = Keys.of("an exposure's config", Key.ENABLED, Key.TAGS, Key.META);
    private static final Keys OWNER = Keys.of(
                    "an owner", Key.text("name", "A person or a team"), Key.texts("email", "Their addresses"))
            .andOthers(Shape.Plain.ANYTHING);
    static final Keys KEYS = Keys.of(
            "an exposure",
            Key.NAME,
            Key.text("label", "Its title in the site"),
            Key.choice("type", Exposure.Type.class, "What it is").required(),
            Key.choice("maturity", Exposure.Maturity.class, "How far it can be relied on"),
            Key.text("url", "Where it is"),
            Key.DESCRIPTION,
            Key.texts("depends_on", "What it reads, each as ref('NAME') or source('SOURCE', 'TABLE')"),
            Key.of("owner", OWNER, "A name, an email or both").required(),
            Key.TAGS,
            Key.META,
            Key.of("config", CONFIG, "enabled, and another place for tags and meta"));

    /** The result is empty for one that is disabled. */
    Optional<Exposure> compile(Mapping written) {
        KEYS.check(written);
        Mapping config =
                written.filter(Set.of("tags", "meta")::contains).overriddenBy(CONFIG.check(written.mapping("config")));
        if (!ConfigLayers.isEnabled(config)) {
            return Optional.empty();
        }
        String name = written.requiredText("name");
        if (!name.matches("[\\p{L}\\p{N}_-]+")) {
            throw written.invalid("name", "use letters, digits and underscores, and put the title under label");
        }
        Mapping owner = written.mapping("owner");
        if (owner.get("name").isEmpty() && owner.get("email").isEmpty()) {
            throw new WarehouseException(
                    written.locationOf("owner"),
                    "the exposure '" + name + "' has no owner",
                    "add owner: {name: NAME} or owner: {email: ADDRESS}");
        }
        var info = new NodeInfo(
                "exposure." + settings.project() + "." + name,
                name,
                written.location(),
                NodePath.of(written.location().path()).folders(),
                parents(written),
                NodeConfigReader.read(config),
                NodeProperties.described(
                        name, written.location(), written.text("description").orElse("")),
                new Definitions(settings).of(Sql.of(written.canonical())));
        return Optional.of(new Exposure(
                info,
                written.choice("type", Exposure.Type.class).orElseThrow(() -> written.missing("type")),
                written.text("label"),
                written.choice("maturity", Exposure.Maturity.class),
                written.text("url"),
                owner.text("name"),
                Optional.of(String.join(", ", owner.texts("email"))).filter(addresses -> !addresses.isEmpty())));
    }

    private Set<String> parents(Mapping written) {
        Set<String> parents = new LinkedHashSet<>();
        for (Value entry : written.list("depends_on")) {
            NodeScope scope = renderer.scope("", false);
            String call = entry.asText("depends_on");
            renderer.value(Value.Scalar.ofText(entry.location(), call), scope);
            if (scope.parents().isEmpty() || scope.parents().stream().anyMatch(renderer.references()::isDisabled)) {
                throw new WarehouseException(
                        entry.location(),
                        call + " names no enabled node",
                        "write ref('NAME') or source('SOURCE', 'TABLE'), in quotes if it stands between [ and ]");
            }
            parents.addAll(scope.parents());
        }
        return parents;
    }
}
