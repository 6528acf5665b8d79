package dev.sqlwarehouse.template;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.project.TextFile;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.sql.Referent;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.sql.Token;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Renders a project's templates with its macros in view. Several threads may render at once, each with its own scope. */
public interface Templates {
    /** Holds a parsed template, to be rendered any number of times. */
    interface Template {
        Sql render(Scope scope);
    }

    /** {@code origin} is the file, with the line on which the text starts if it is only part of it. */
    Template parse(String text, Location origin);

    /** Holds a generic test as YAML declares it. {@code arguments} are not yet rendered. */
    record TestCall(
            String test, Optional<String> name, Location location, Referent table, Mapping config, Mapping arguments) {}

    /** Renders a generic test, in a language that has its own way to pass a test's arguments and rows. */
    default Optional<Sql> renderTest(TestCall call, Scope scope) {
        return Optional.empty();
    }

    /** Returns whether a hook that is written there is a template. One in a template's config may have been rendered with it. */
    default boolean rendersHooksOf(Location location) {
        return location.path().matches("(?i).*\\.ya?ml");
    }

    /** Returns whether a unit test can fix the result of any macro, and not only of the functions that read the warehouse. */
    default boolean overridesAnyMacro() {
        return false;
    }

    Set<String> macroNames();

    /** Returns whether one of the project's macros accepts an argument of this name. */
    boolean macroTakes(String macro, String parameter);

    /** Returns a template's text with that of the macros and files that it may reach, and the values of the vars that they name. */
    String sourceOf(String text);

    /** Returns all macros and vars, if the result of {@link #sourceOf} may reach one by a name that it computes; else empty. */
    String reachedByComputedNames(String source);

    /** Returns the text without its config and comments. */
    String withoutConfig(String text);

    /** Renders a call of one of the project's macros with named arguments. */
    Sql renderMacro(String name, Mapping arguments, Scope scope);

    /** Renders a string from YAML. One that is a single expression for a list gives that list. */
    Value interpolate(Value.Scalar yaml, Scope scope);

    /** Evaluates as {@link #interpolate} does an expression without the marks around it, such as {@code ref('orders')}. */
    Value evaluate(Value.Scalar expression, Scope scope);

    /** Refuses rendered SQL in which something that was meant for a template is left. */
    void refuseUnrendered(Sql sql, List<Token> tokens, TextFile file);

    /** Refuses the like in a value that will not be rendered. */
    void refuseUnrendered(Value.Scalar value);
}
