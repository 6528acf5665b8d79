package dev.sqlwarehouse.compile;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.project.Mapping;
import dev.sqlwarehouse.project.Value;
import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.template.Jinja;
import dev.sqlwarehouse.template.Scope;
import dev.sqlwarehouse.template.Templates;
import java.util.ArrayList;
import java.util.List;

/** A user's statement. Unless told otherwise it commits with the node's rows, where the engine has transactions. */
public record Hook(Location location, String sql, boolean inTransaction) {
    /** Hooks from YAML are rendered here; those in a {@code <@config/>} were rendered with their template. */
    static List<Hook> read(Mapping config, String key, Templates templates, Scope scope) {
        List<Hook> hooks = new ArrayList<>();
        for (Value entry : config.list(key)) {
            Mapping hook = entry instanceof Mapping full
                    ? full.allowOnly("a hook", "sql", "transaction")
                    : Mapping.empty(entry.location()).with("sql", entry);
            var text = Value.Scalar.ofText(entry.location(), hook.text("sql").orElseThrow(() -> hook.missing("sql")));
            boolean fromYaml = entry.location().path().matches("(?i).*\\.ya?ml");
            Jinja.refuseIn(text);
            String sql =
                    fromYaml ? templates.render(templates.parse(text.text(), text.location()), scope) : text.text();
            if (!SqlScanner.tokens(sql).isEmpty()) {
                hooks.add(
                        new Hook(entry.location(), sql, hook.flag("transaction").orElse(true)));
            }
        }
        return hooks;
    }
}
