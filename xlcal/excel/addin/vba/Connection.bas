Attribute VB_Name = "XlcalConnection"
' Starts xlcal's Python and carries each call to it, through xlwings' DLL.
'
' Chairs open files that others send, so nothing here comes from a workbook but values and
' names. The interpreter is fixed when the add-in is built, no configuration is read, and Python is
' never handed a workbook, whose folder or sheets xlwings would search for code.
Option Explicit
Option Private Module

' The two declarations of XLPyDLLActivateAuto come from xlwings, under this licence:
'
{licence}

#If Win64 Then
    Private Const DLL_NAME As String = "{dll64}"
    Private {declare64}
#Else
    Private Const DLL_NAME As String = "{dll32}"
    Private {declare32}
#End If
Private Declare PtrSafe Function LoadLibraryW Lib "kernel32" (ByVal fileName As LongPtr) As LongPtr

Private Const SEVERAL_AREAS As Long = 600
Private Const FAILED As Long = 601
Private Const START_IF_NEEDED As Long = 1
Private Const RETRY_SECONDS As Long = 30
Private Const LONGEST_TEXT As Long = {longest_text}

Public callCount As Long
Private stage As String
Private failedAt As Date
Private startFailure As String

Private Function DllFolder() As String
    DllFolder = {dll_folder}
End Function

Private Function StartCommand() As String
    StartCommand = {command}
End Function

' xlwings' server, which the DLL starts on first use and ends when Excel closes.
Public Function XLPy() As Variant
    Dim dllPath As String, server As Variant

    callCount = callCount + 1
    stage = "load " & DLL_NAME
    dllPath = DllFolder() & "\" & DLL_NAME
    If LoadLibraryW(StrPtr(dllPath)) = 0 Then Err.Raise FAILED, , "Windows error " & Err.LastDllError

    ' A blocked start takes two minutes to fail, so one formula waits for it and the rest do not.
    stage = "start Python"
    If Abs(Now - failedAt) * 86400 < RETRY_SECONDS Then Err.Raise FAILED, , startFailure
    If XLPyDLLActivateAuto(server, StartCommand(), START_IF_NEEDED) <> 0 Then
        failedAt = Now
        ' In place of the server, the DLL leaves its reason, and after that the whole command.
        startFailure = Replace(Split(server & "Command:", "Command:")(0), vbLf, " ")
        Err.Raise FAILED, , startFailure
    End If

    stage = "get an answer from Python"
    Set XLPy = server
End Function

' An argument as plain values. A whole column is cut off where its sheet's used cells end.
Public Function ValuesOf(Optional given As Variant) As Variant
    Dim used As Range, rowCount As Long, columnCount As Long

    If stage = "" Then stage = "read the range"
    If IsObject(given) Then
        ' Value would give the first area alone, and the other scores would be lost.
        If given.Areas.Count > 1 Then Err.Raise SEVERAL_AREAS
        Set used = given.Worksheet.UsedRange
        rowCount = Clamped(used.Row + used.Rows.Count - given.Row, given.Rows.Count)
        columnCount = Clamped(used.Column + used.Columns.Count - given.Column, given.Columns.Count)
        ValuesOf = given.Resize(rowCount, columnCount).Value
    ElseIf Not IsMissing(given) Then
        ValuesOf = given
    End If
End Function

Private Function Clamped(ByVal wanted As Long, ByVal most As Long) As Long
    Clamped = wanted
    If Clamped > most Then Clamped = most
    If Clamped < 1 Then Clamped = 1
End Function

' What a cell shows when a call fails.
Public Function FailureText(ByVal errorNumber As Long, ByVal description As String) As String
    Const ADVICE As String = "). Press Check set-up on the xlcal tab, or run xlcal doctor."

    If errorNumber = SEVERAL_AREAS Then
        FailureText = "#XLCAL The range is in several pieces. Give one block of cells."
    Else
        FailureText = Left$("#XLCAL " & FailureReason(description), LONGEST_TEXT - Len(ADVICE)) & ADVICE
    End If
End Function

' Up to its closing bracket. A description may be a traceback, which ends with its reason.
Public Function FailureReason(ByVal description As String) As String
    Dim said As Variant, reason As String

    For Each said In Split(Replace(description, vbCr, ""), vbLf)
        If Trim$(said) <> "" Then reason = Trim$(said)
    Next
    FailureReason = "Excel could not " & stage & " (" & reason
End Function
