package dev.sqlwarehouse.engine.dialect;

/** Whose rights a view reads with: its owner's, or those of whoever queries it. */
public enum ViewSecurity {
    DEFINER,
    INVOKER
}
