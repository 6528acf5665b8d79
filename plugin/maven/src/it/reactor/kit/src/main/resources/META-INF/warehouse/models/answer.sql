select ${twice(21)} as n
