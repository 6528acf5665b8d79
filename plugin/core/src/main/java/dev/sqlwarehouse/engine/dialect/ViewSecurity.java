package dev.sqlwarehouse.engine.dialect;

/** Says whose rights a view reads with: its owner's, or those of whoever queries it. */
public enum ViewSecurity {
    DEFINER,
    INVOKER
}
