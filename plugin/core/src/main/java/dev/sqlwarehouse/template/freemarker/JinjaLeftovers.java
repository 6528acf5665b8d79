package dev.sqlwarehouse.template.freemarker;

import dev.sqlwarehouse.diagnostic.Excerpt;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.TextFile;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.sql.Token;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds dbt's template syntax left in a ported project, and says how FreeMarker spells it. */
final class JinjaLeftovers {
    private static final Pattern CALL = Pattern.compile(
            "\\{\\{-?\\s*((?:ref|source|var|env_var|config|doc)\\s*\\(|this\\b|target\\.|run_started_at\\b)");
    private static final Pattern EXPRESSION = Pattern.compile("\\{\\{-?\\s*(.*?)\\s*-?}}", Pattern.DOTALL);
    private static final Pattern TAG = Pattern.compile("\\{%-?\\s*(\\w*)");
    private static final Pattern DEFINITION = Pattern.compile("(?m)^\\{%-?\\s*(macro|test)\\b");
    private static final int LONGEST_QUOTE = 80;

    private JinjaLeftovers() {}

    /** Refuses Jinja in rendered SQL. Within a string, only dbt's own functions count, since data may hold braces. */
    static void refuseIn(String sql, List<Token> tokens, TextFile file) {
        for (Token token : tokens) {
            boolean opensTag =
                    token.is("{") && token.end() < sql.length() && "{%#".indexOf(sql.charAt(token.end())) >= 0;
            if (opensTag) {
                throw refusal(sql.substring(token.start()), file::locate);
            }
            if (token.kind() != Token.Kind.SYMBOL && token.text().contains("{{")) {
                Matcher call = CALL.matcher(token.text());
                if (call.find() && file.text().contains(call.group())) {
                    throw refusal(sql.substring(token.start() + call.start()), file::locate);
                }
            }
        }
    }

    static void refuseDefinitionsIn(TextFile macros) {
        Matcher definition = DEFINITION.matcher(macros.text());
        if (definition.find()) {
            throw refusal(macros.text().substring(definition.start()), macros::locate);
        }
    }

    static void refuseIn(Value.Scalar yaml) {
        Matcher call = CALL.matcher(yaml.text());
        if (call.find()) {
            throw refusal(yaml.text().substring(call.start()), snippet -> yaml.location());
        }
    }

    private static WarehouseException refusal(String rest, Function<String, Location> locate) {
        String line = rest.lines().findFirst().orElse("");
        String shown = line.substring(0, Math.min(LONGEST_QUOTE, line.length()));
        return new WarehouseException(
                locate.apply(shown),
                "this is Jinja, and templates here are FreeMarker: " + Excerpt.of(line, LONGEST_QUOTE),
                "write " + spelling(rest));
    }

    private static String spelling(String rest) {
        Matcher expression = EXPRESSION.matcher(rest);
        if (rest.startsWith("{#")) {
            return "a comment as <#-- ... -->";
        }
        if (!expression.lookingAt()) {
            Matcher tag = TAG.matcher(rest);
            return switch (tag.lookingAt() ? tag.group(1) : "") {
                case "for" -> "<#list items as item> ... <#sep>, </#list>";
                case "set" -> "<#assign name = value>";
                case "macro" ->
                    "<#function name(argument)><#return \"SQL\"></#function> in macros/*.ftl, and call it as ${name(...)}";
                case "test" -> "<#macro test_NAME model column_name> ... </#macro> in macros/*.ftl";
                case "snapshot" -> "only the <@config/> and the SELECT; the file's name is the snapshot's";
                default -> "<#if is_incremental()> ... <#elseif other> ... <#else> ... </#if>";
            };
        }
        String inner = expression.group(1).replaceAll("\\s+", " ");
        if (inner.startsWith("config")) {
            String settings = inner.replaceAll("^config ?\\( ?|,? ?\\)$", "").replaceAll(", ?(\\w+ ?=)", " $1");
            return "<@config " + settings.replaceAll("\\bTrue\\b", "true").replaceAll("\\bFalse\\b", "false") + "/>";
        }
        return "${"
                + inner.replaceFirst("^dbt(_utils)?\\.(generate_)?", "sql.")
                        .replaceFirst("^sql\\.date(diff|add)", "sql.date_$1")
                + "}";
    }
}
