package dev.sqlwarehouse.template.freemarker;

import static java.util.Objects.requireNonNullElse;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.template.WarehouseAccess;
import freemarker.core.InvalidReferenceException;
import freemarker.core.NonBooleanException;
import freemarker.core.ParseException;
import freemarker.template.TemplateException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Turns FreeMarker's exceptions into messages for someone who writes SQL. */
final class TemplateErrors {
    private static final Pattern CALLER = Pattern.compile("in template \"([^\"]+)\"[^\\]]*? at line (\\d+)");

    private static final String LIST_HINT = "write a list with literal(list) or list?join(', ')";
    private static final String CLOSING_HINT = "check that each <#if>, <#list> and <#macro> has its closing tag";
    private static final String CONFIG_HINT = "write it as <@config materialized=\"table\" unique_key=[\"a\", \"b\"]/>:"
            + " no parentheses, no commas between settings, no hyphens in their names";

    private static final String EMPTY_LIST_HINT =
            "a template is first rendered with empty lists from the warehouse; give a default, as in (rows[0].n)!0";
    private static final String NULL_HINT =
            "check the column's name and letter case; for a NULL, give a default, as in row.n!0";

    private TemplateErrors() {}

    /** {@code origin} is the file, with the line on which the template's text starts if it is only part of it. */
    static WarehouseException of(ParseException broken, String text, Location origin) {
        String line = text.lines()
                .skip(Math.max(0, broken.getLineNumber() - 1))
                .findFirst()
                .orElse("");
        String message = broken.getEditorMessage().strip().replaceAll("(?s),? but was expecting.*", "");
        boolean unclosed = message.contains("unclosed @") && text.contains("<@");
        int openTag = unclosed ? SqlScanner.lineAt(text, text.indexOf("<@")) : broken.getLineNumber();
        return new WarehouseException(
                shifted(origin, openTag), "broken template: " + message, syntaxHint(message, line, text));
    }

    private static String syntaxHint(String message, String line, String text) {
        if (message.contains("list literal")) {
            return LIST_HINT;
        }
        if (message.contains("unclosed #")) {
            return CLOSING_HINT;
        }
        if (message.contains("unclosed @")) {
            return "end the tag with a slash: <@config .../>";
        }
        if (line.matches(".*<@[\\s'(].*") || line.endsWith("<@")) {
            return "write PostgreSQL's operator <@ as ${'<@'}";
        }
        if (line.contains("<@config") || (text.contains("<@config") && line.matches("\\s*[\\w-]+\\s*[=:].*"))) {
            return CONFIG_HINT;
        }
        if (line.matches(".*<#(else)?if\\b[^>]*\\b(not|and|or|in|is)\\s.*")) {
            return "write not as !, and as &&, or as ||, and x in list as list?seq_contains(x)";
        }
        if (line.contains("\\")) {
            return "write text that holds a backslash as a raw string: r'\\d+'";
        }
        if (line.contains("${")) {
            return "check the expression; where the SQL itself needs ${, write ${r'${'}";
        }
        return CLOSING_HINT;
    }

    /** {@code warehouse} is there if the template has asked it for anything. */
    static WarehouseException ofRendering(
            Throwable failure, Location origin, Collection<String> names, Optional<WarehouseAccess> warehouse) {
        if (failure instanceof TemplateException inTemplate) {
            return of(inTemplate, origin, describe(inTemplate, names, warehouse));
        }
        if (failure instanceof StackOverflowError) {
            return new WarehouseException(
                    origin,
                    "macros call each other past the limit of the Java stack",
                    "give the recursion a case that ends it");
        }
        if (failure instanceof OutOfMemoryError) {
            return new WarehouseException(
                    origin, "the template builds a value past the limit of memory", "look for a loop without an end");
        }
        if (failure instanceof WarehouseException refusal) {
            Problem problem = refusal.problems().get(0);
            return new WarehouseException(origin, problem.cause(), problem.fix());
        }
        return new WarehouseException(origin, "the template cannot be rendered: " + failure.getMessage(), "");
    }

    private static WarehouseException of(TemplateException failure, Location origin, Problem problem) {
        String template = requireNonNullElse(failure.getTemplateSourceName(), origin.path());
        int line = requireNonNullElse(failure.getLineNumber(), 0);

        if (template.equals(origin.path())) {
            return new WarehouseException(shifted(origin, line), problem.cause(), problem.fix());
        }
        String inMacro = template.equals(FreeMarkerTemplates.DRIVER) ? "" : " (in " + template + ":" + line + ")";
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

    private static Problem describe(
            TemplateException failure, Collection<String> names, Optional<WarehouseAccess> warehouse) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof WarehouseException refusal) {
                return refusal.problems().get(0);
            }
        }
        String blamed = failure.getBlamedExpressionString();
        if (failure instanceof InvalidReferenceException && blamed != null) {
            String fix = warehouse.isEmpty() || blamed.matches("\\w+|(sql|target|dbt\\w*)\\..*")
                    ? undefinedHint(blamed, names)
                    : warehouse.get().lacksAnswers() ? EMPTY_LIST_HINT : NULL_HINT;
            return new Problem(Location.NONE, "'" + blamed + "' is not defined", fix);
        }
        String message = failure.getMessageWithoutStackTop()
                .replaceAll("(?s)\\n+----.*", "")
                .replaceAll("\\s*\\[in template[^\\]]*\\]|\\s*\\(wrapper: [^)]*\\)", "")
                .strip();
        return new Problem(Location.NONE, message.replaceAll("\\s*\\n\\s*", " "), hint(failure, message));
    }

    private static String undefinedHint(String name, Collection<String> names) {
        if (name.endsWith(")") && !name.startsWith("(")) {
            return "the function returned nothing; check the names in its <#return>";
        }
        String owner = name.startsWith("dbt") ? "sql." : name.substring(0, name.indexOf('.') + 1);
        List<String> members =
                names.stream().filter(known -> known.startsWith(owner)).sorted().toList();
        if (owner.isEmpty() || members.isEmpty()) {
            return Spelling.nearest(name, names)
                    .map(near -> "did you mean '" + near + "'?")
                    .orElse("a var is read with var('name'); where the SQL itself needs ${, write ${r'${'}");
        }
        return Spelling.nearest(name, members)
                .map(near -> "did you mean '" + near + "'?")
                .orElse("use one of: " + String.join(", ", members));
    }

    private static String hint(TemplateException failure, String message) {
        if (message.contains("security reasons") || message.contains("?api")) {
            return "templates cannot use Java classes";
        }
        if (message.contains("Template inclusion failed") || message.contains("Template importing failed")) {
            return "name a file within the project's directory; macros/*.ftl need no include";
        }
        if (message.matches("(?s).*evaluated to a (method|function).*")) {
            return "call a function with parentheses, inside ${...} or <#if ...>";
        }
        if ("config".equals(failure.getBlamedExpressionString())) {
            return CONFIG_HINT;
        }
        if (message.contains("evaluated to a macro") || message.contains("macro cannot be called")) {
            return "call a macro as <@name argument=value/>, or define it with <#function>";
        }
        if (failure instanceof NonBooleanException) {
            return "inside <#if ...>, > ends the tag: write gt or gte, or use parentheses";
        }
        return message.contains("evaluated to a sequence") ? LIST_HINT : "";
    }

    static Location shifted(Location origin, int line) {
        return line == 0 ? origin : origin.atLine(Math.max(origin.line(), 1) + line - 1);
    }
}
