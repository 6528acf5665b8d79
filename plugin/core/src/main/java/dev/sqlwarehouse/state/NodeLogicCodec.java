package dev.sqlwarehouse.state;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Secrets;
import dev.sqlwarehouse.manifest.NodeKind;
import dev.sqlwarehouse.manifest.config.Materialization;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.stored.Fields;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Spells a {@link NodeLogic} for the state schema, and reads back what its stored config means. */
final class NodeLogicCodec {
    // Once it is encoded, it must fit into one of Trino's statements.
    private static final int MOST_CHARACTERS = 700_000;
    private static final Pattern ORDERED = Pattern.compile("(?i)\\bordered: (true|yes)\\b");

    private NodeLogicCodec() {}

    static String encode(NodeLogic logic, Secrets secrets) {
        Map<String, String> config = new TreeMap<>(logic.config());
        config.replaceAll((key, value) -> secrets.mask(value));
        List<String> queries = logic.queries().stream().map(secrets::mask).toList();
        Fields fields = new Fields()
                .put("sql", logic.sql())
                .put("settings", logic.settings())
                .put("verbatim", logic.verbatim() && queries.equals(logic.queries()))
                .put("shaped by hooks", logic.shapedByHooks())
                .put("inputs", new Fields(logic.inputs()))
                .put("config", new Fields(config))
                .put("deciding", Fields.ofNames(logic.deciding(), "true"));
        for (int index = 0; index < queries.size(); index++) {
            fields.put("query " + index, queries.get(index));
        }
        String text = fields.stored();
        return text.length() > MOST_CHARACTERS ? encode(NodeLogic.unknown(logic.fingerprint()), secrets) : text;
    }

    static NodeLogic decode(String fingerprint, String stored) {
        Fields fields = Fields.parse(stored);
        return new NodeLogic(
                fingerprint,
                fields.text("sql"),
                fields.text("settings"),
                Stream.of("query 0", "query 1")
                        .flatMap(name -> fields.optional(name).stream())
                        .toList(),
                fields.flag("verbatim"),
                fields.flag("shaped by hooks"),
                fields.nested("inputs").all(),
                fields.nested("config").all(),
                fields.nested("deciding").all().keySet());
    }

    /** Config is stored as it was written, so its values are read by the rules of the project's own files. */
    static NodeLogic.Traits traits(Map<String, String> config) {
        Mapping written = Mapping.empty(Location.NONE);
        for (String key : List.of("full_refresh", "on_logic_change")) {
            String text = config.getOrDefault(key, "null");
            written = text.equals("null") ? written : written.with(key, Value.Scalar.ofText(Location.NONE, text));
        }
        return new NodeLogic.Traits(
                NodeKind.of(config.getOrDefault(NodeLogic.KIND, "")),
                written.flag("full_refresh").orElse(true),
                written.text("on_logic_change")
                        .filter(Materialization.OnLogicChange.REBUILD.toString()::equalsIgnoreCase)
                        .isPresent(),
                config.keySet().stream().anyMatch(key -> key.startsWith(NodeLogic.STREAM_MODE)),
                ORDERED.matcher(config.getOrDefault("contract", "")).find());
    }
}
