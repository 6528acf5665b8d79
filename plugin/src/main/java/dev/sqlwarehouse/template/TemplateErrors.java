package dev.sqlwarehouse.template;

import static java.util.Objects.requireNonNullElse;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.sql.SqlScanner;
import freemarker.core.InvalidReferenceException;
import freemarker.core.NonBooleanException;
import freemarker.core.ParseException;
import freemarker.template.TemplateException;
import java.util.Collection;
import java.util.regex.Pattern;

/** Turns FreeMarker's exceptions into messages for someone who writes SQL. */
final class TemplateErrors {
    private static final Pattern CALLER = Pattern.compile("in template \"([^\"]+)\"[^\\]]*? at line (\\d+)");

    private TemplateErrors() {}

    /** {@code origin} is the file, with the line on which the template's text starts if it is only part of it. */
    static WarehouseException of(ParseException broken, String text, Location origin) {
        String line = text.lines()
                .skip(Math.max(0, broken.getLineNumber() - 1))
                .findFirst()
                .orElse("");
        String message = broken.getEditorMessage().strip().replaceAll("(?s),? but was expecting.*", "");
        boolean unclosed = message.contains("unclosed") && text.contains("<@");
        int openTag = unclosed ? SqlScanner.lineAt(text, text.indexOf("<@")) : broken.getLineNumber();
        return new WarehouseException(
                shifted(origin, message.contains("@") ? openTag : broken.getLineNumber()),
                "broken template: " + message,
                syntaxHint(message, line, text));
    }

    private static String syntaxHint(String message, String line, String text) {
        if (message.contains("unclosed") && message.contains("@")) {
            return "end the tag with a slash: <@config .../>";
        }
        if (line.matches(".*<@[\\s'(].*") || line.endsWith("<@")) {
            return "write PostgreSQL's operator <@ as ${'<@'}";
        }
        if (line.contains("<@config") || (text.contains("<@config") && line.matches("\\s*[\\w-]+\\s*[=:].*"))) {
            return "write it as <@config materialized=\"table\" unique_key=[\"a\", \"b\"]/>:"
                    + " no parentheses, no commas between settings, no hyphens in their names";
        }
        if (line.contains("\\")) {
            return "write text that holds a backslash as a raw string: r'\\d+'";
        }
        if (line.contains("${")) {
            return "check the expression; where the SQL itself needs ${, write ${r'${'}";
        }
        return "check that each <#if>, <#list> and <#macro> has its closing tag";
    }

    static WarehouseException of(TemplateException failure, Location origin, Collection<String> names) {
        String template = requireNonNullElse(failure.getTemplateSourceName(), origin.path());
        int line = requireNonNullElse(failure.getLineNumber(), 0);
        Problem problem = describe(failure, names);
        if (template.equals(origin.path())) {
            return new WarehouseException(shifted(origin, line), problem.cause(), problem.fix());
        }
        String inMacro = template.equals(Templates.DRIVER) ? "" : " (in " + template + ":" + line + ")";
        return new WarehouseException(callSite(failure, origin), problem.cause() + inMacro, problem.fix());
    }

    private static Location callSite(TemplateException failure, Location origin) {
        return CALLER.matcher(requireNonNullElse(failure.getFTLInstructionStack(), ""))
                .results()
                .filter(frame -> frame.group(1).equals(origin.path()))
                .findFirst()
                .map(frame -> shifted(origin, Integer.parseInt(frame.group(2))))
                .orElse(origin);
    }

    private static Problem describe(TemplateException failure, Collection<String> names) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof WarehouseException refusal) {
                return refusal.problems().get(0);
            }
        }
        String blamed = failure.getBlamedExpressionString();
        if (failure instanceof InvalidReferenceException && blamed != null) {
            String fix = Spelling.nearest(blamed, names)
                    .map(near -> "did you mean '" + near + "'?")
                    .orElse("a var is read with var('name'); where the SQL itself needs ${, write ${r'${'}");
            return new Problem(Location.NONE, "'" + blamed + "' is not defined", fix);
        }
        String message = failure.getMessageWithoutStackTop()
                .replaceAll("(?s)\\n+----.*", "")
                .replaceAll("\\s*\\[in template[^\\]]*\\]|\\s*\\(wrapper: [^)]*\\)", "")
                .strip();
        if (failure instanceof NonBooleanException) {
            return new Problem(
                    Location.NONE, message, "inside <#if ...>, > ends the tag: write gt or gte, or use parentheses");
        }
        boolean reachesJava = message.contains("security reasons") || message.contains("?api");
        return new Problem(Location.NONE, message, reachesJava ? "templates cannot use Java classes" : "");
    }

    private static Location shifted(Location origin, int line) {
        return line == 0 ? origin : origin.atLine(Math.max(origin.line(), 1) + line - 1);
    }
}
