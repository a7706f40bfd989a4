Attribute VB_Name = "XlcalRibbon"
' Carries out Python's orders after a button is pressed. Every choice is made there.
'
' An order and a reply are each one text, of fields with Chr(31) between. No order runs a macro or
' a program, or writes a cell. Nothing here yields to Excel, so nobody can type into a workbook
' between its being copied and its being replaced.
Option Explicit

Private Const ENTRY As String = "xlcal.excel.ribbon.conversation"
Private Const TITLE As String = "xlcal"

' While a result is closed to be replaced: the file that holds what was on the screen.
Private wayBack As String

{callbacks}
Private Sub Press(ByVal button As String)
    Dim order As Variant, reply As String, failure As String

    On Error GoTo failed
    wayBack = ""
    IgnoreEscape
    Application.StatusBar = "xlcal is starting..."
    reply = "press" & Gap() & button
    Do
        order = Split(XLPy.CallUDF(ENTRY, "next_order", Array(reply)), Gap())
        If order(0) = "end" Then Exit Do
        reply = Attempt(order)
    Loop
    Application.StatusBar = False
    If order(1) <> "" Then
        Application.StatusBar = order(1)
        RunLater "XlcalClearStatus"
    End If
    Exit Sub
failed:
    failure = FailureReason(Err.Description)
    Application.StatusBar = False
    If wayBack <> "" Then Attempt Array("open", wayBack)
    MsgBox failure & "). Close Excel, and run xlcal's installer again. It checks each link, " & _
        "and says what is in the way.", vbExclamation, TITLE
End Sub

Public Sub XlcalClearStatus()
    Application.StatusBar = False
End Sub

Private Function Gap() As String
    Gap = Chr$(31)
End Function

Private Function Attempt(ByVal order As Variant) As String
    On Error GoTo refused
    Attempt = "done" & CarryOut(order)
    Exit Function
refused:
    Attempt = Err.Description ' before any call, which may clear it
    Attempt = "refused" & Gap() & Attempt
End Function

' Gives the reply's fields, each after a gap.
Private Function CarryOut(ByVal order As Variant) As String
    Dim item As Variant, chosen As Variant, fields As String

    Select Case order(0)
    Case "status"
        Application.StatusBar = order(1)
    Case "say"
        Application.StatusBar = False
        fields = Gap() & MsgBox(order(1), CLng(order(2)), TITLE)
    Case "ask"
        Application.StatusBar = False
        fields = Gap() & InputBox(order(1), TITLE, order(2))
    Case "files"
        chosen = AskForFiles(order(1))
        If IsArray(chosen) Then fields = Gap() & Join(chosen, Gap())
    Case "folder"
        fields = Gap() & AskForFolder(order(1))
    Case "name"
        chosen = AskForName(order(1), order(2))
        If VarType(chosen) = vbString Then fields = Gap() & chosen
    Case "active"
        If Not ActiveWorkbook Is Nothing Then fields = Described(ActiveWorkbook)
    Case "books"
        For Each item In Application.Workbooks
            fields = fields & Described(item)
        Next
    Case "selection"
        If TypeName(Selection) = "Range" Then
            fields = Gap() & Selection.Worksheet.Name
            For Each item In Selection.Areas
                fields = fields & Gap() & item.Address
            Next
        End If
    Case "names"
        For Each item In ActiveWorkbook.Names
            If InStr(LCase$(item.Name), "xlcal_") > 0 Then
                fields = fields & Gap() & item.Name & Gap() & item.RefersTo
            End If
        Next
    Case "mark"
        ActiveWorkbook.Names.Add Name:=order(1), RefersTo:=Selection
    Case "unmark"
        For Each item In ActiveWorkbook.Names
            If item.Name = order(1) Then item.Delete: Exit For
        Next
    Case "select"
        Application.Goto ActiveWorkbook.Names(order(1)).RefersToRange
    Case "copy"
        SaveCopy Application.Workbooks(order(1)), order(2)
    Case "convert"
        Convert Application.Workbooks(order(1)), order(2)
    Case "close"
        wayBack = order(2)
        Application.Workbooks(order(1)).Close SaveChanges:=False
    Case "open"
        Application.Workbooks.Open Filename:=order(1)
        wayBack = ""
    End Select
    CarryOut = fields
End Function

' Numbers, since VBA may write True in the user's language.
Private Function Described(ByVal book As Workbook) As String
    Described = Gap() & book.Name & Gap() & book.Path & Gap() & CLng(book.Saved) & _
        Gap() & CLng(IsReadOnly(book)) & Gap() & CLng(FormatOf(book))
End Function

' Saves a workbook's sheets as .xlsx, through a new workbook that is closed again whatever happens.
Private Sub Convert(ByVal book As Workbook, ByVal path As String)
    Dim twin As Workbook, failure As String, countBefore As Long

    countBefore = Application.Workbooks.Count
    CopySheets book
    If Application.Workbooks.Count = countBefore Then Err.Raise 1004
    Set twin = Application.Workbooks(Application.Workbooks.Count)
    Application.DisplayAlerts = False ' a sheet's macros are dropped without a question
    On Error Resume Next
    SaveAsXlsx twin, path
    failure = Err.Description
    On Error GoTo 0
    Application.DisplayAlerts = True
    twin.Close SaveChanges:=False
    book.Activate
    If failure <> "" Then Err.Raise 1004, , failure
End Sub
