"""Operations that several actors and servers share. They import no actor.

Unless its docstring says otherwise, a function here runs in its caller's transaction.
"""
