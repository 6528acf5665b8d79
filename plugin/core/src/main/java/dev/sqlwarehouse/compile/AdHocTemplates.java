package dev.sqlwarehouse.compile;

import dev.sqlwarehouse.analysis.effects.Effects;
import dev.sqlwarehouse.compile.render.Ephemerals;
import dev.sqlwarehouse.compile.render.LateNodes;
import dev.sqlwarehouse.compile.render.NodeScope;
import dev.sqlwarehouse.compile.render.Renderer;
import dev.sqlwarehouse.compile.render.SecondPass;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.manifest.Query;
import dev.sqlwarehouse.manifest.config.Hook;
import dev.sqlwarehouse.project.TextFile;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.sql.Token;
import dev.sqlwarehouse.template.WarehouseReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Renders what is no node, with the project's nodes and macros in view. */
public record AdHocTemplates(Renderer renderer, Ephemerals ephemerals, LateNodes late) {
    /** Without a reader, what the template asks of the warehouse is empty. */
    public Query query(TextFile template, Optional<WarehouseReader> reader) {
        Optional<SecondPass> pass = reader.map(late::pass);
        Renderer chosen = pass.map(open -> open.renderer(any -> true)).orElse(renderer);
        NodeScope scope = chosen.scope("", false);
        Sql body = chosen.query(template, scope);
        return pass.map(SecondPass::ephemerals)
                .orElse(ephemerals)
                .query(body, scope.parents(), scope.answers(), template, scope.lacksAnswers());
    }

    public void refuseUnknownMacro(String name) {
        Set<String> macros = renderer.templates().macroNames();
        if (!macros.contains(name)) {
            throw new WarehouseException(
                    "there is no macro named '" + name + "'",
                    Spelling.suggest(name, macros, "define it in a file under macros/"));
        }
    }

    /** Returns the statements that a macro yields. */
    public List<Sql> statements(String macro, Mapping arguments, WarehouseReader reader) {
        NodeScope scope = late.pass(reader).renderer(any -> true).scope("", false);
        Sql all = scope.relations().readable(renderer.templates().renderMacro(macro, arguments, scope), true);
        List<Token> tokens = SqlScanner.tokens(all.text());
        renderer.templates()
                .refuseUnrendered(all, tokens, new TextFile(all.originAt(0).path(), ""));
        return Effects.split(tokens).stream()
                .map(statement -> all.slice(
                        statement.get(0).start(),
                        statement.get(statement.size() - 1).end()))
                .toList();
    }

    List<Hook> hooks(List<Mapping> documents, String key, Problems problems) {
        List<Hook> hooks = new ArrayList<>();
        documents.forEach(document -> problems.check(() ->
                hooks.addAll(new HookCompiler(renderer, late, "", false, any -> true).of(document, key, List.of()))));
        return hooks;
    }
}
